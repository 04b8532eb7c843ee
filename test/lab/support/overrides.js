import { object } from './objects.js';

/** An OverridePolicy with the workload's name, which replaces one field on one member. */
export function override({ apiVersion, kind, metadata: { name } }, member, path, value) {
  const rule = {
    targetCluster: { clusterNames: [member] },
    overriders: { plaintext: [{ operator: 'replace', path, value }] },
  };
  const spec = { resourceSelectors: [{ apiVersion, kind, name }], overrideRules: [rule] };
  return object('policy.karmada.io/v1alpha1', 'OverridePolicy', name, { spec });
}

export const imageOverride = (workload, member, image) =>
  override(workload, member, '/spec/template/spec/containers/0/image', image);
