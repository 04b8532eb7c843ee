import { object } from './objects.js';

/** An OverridePolicy with the workload's name, which sets its fields, given as `{member: {path: value}}`. */
export function overriding(
  { apiVersion, kind, metadata: { name } },
  fieldsByMember,
  operator = 'add',
) {
  const overrideRules = Object.entries(fieldsByMember).map(([member, fields]) => {
    const plaintext = Object.entries(fields).map(([path, value]) => ({ operator, path, value }));
    return { targetCluster: { clusterNames: [member] }, overriders: { plaintext } };
  });
  const spec = { resourceSelectors: [{ apiVersion, kind, name }], overrideRules };
  return object('policy.karmada.io/v1alpha1', 'OverridePolicy', name, { spec });
}

/** One that replaces one field on one member. */
export const override = (workload, member, path, value) =>
  overriding(workload, { [member]: { [path]: value } }, 'replace');

export const imageOverride = (workload, member, image) =>
  override(workload, member, '/spec/template/spec/containers/0/image', image);
