// Gives a user or a ServiceAccount more rights, in the control plane or in members.
import assert from 'node:assert/strict';
import { eventually } from './eventually.js';

const RBAC = 'rbac.authorization.k8s.io';
const REVIEWS = '/apis/authorization.k8s.io/v1/subjectaccessreviews';

export const READ_NODES = { apiGroups: [''], resources: ['nodes', 'pods'], verbs: ['list'] };
export const USE_PROXY = {
  apiGroups: ['cluster.karmada.io'],
  resources: ['clusters/proxy'],
  verbs: ['get'],
};

function review({ kind, name, namespace }, { apiGroups, resources, verbs }) {
  const [resource, subresource] = resources[0].split('/');
  const user = kind === 'User' ? name : `system:serviceaccount:${namespace}:${name}`;
  const resourceAttributes = { group: apiGroups[0], resource, subresource, verb: verbs[0] };
  return { spec: { user, resourceAttributes } };
}

/** Once for a subject in each context. It returns when the first rule is in force, and so all are. */
export async function grant(lab, contexts, subject, ...rules) {
  const name = `granted-to-${subject.name}`;
  const common = { apiVersion: `${RBAC}/v1`, metadata: { name } };
  const roleRef = { apiGroup: RBAC, kind: 'ClusterRole', name };
  for (const api of contexts.map((context) => lab.api(context))) {
    await api.create(
      { ...common, kind: 'ClusterRole', rules },
      { ...common, kind: 'ClusterRoleBinding', roleRef, subjects: [subject] },
    );
    await eventually(async () => {
      assert.ok((await api.request('POST', REVIEWS, review(subject, rules[0]))).status.allowed);
    });
  }
}
