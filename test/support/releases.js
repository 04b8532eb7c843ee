import { writeHeader } from '../../src/karmada/fleet/snapshot/format.ts';

const wholeKinds = [
  'ConfigMap',
  'Deployment.apps',
  'Job.batch',
  'ReplicaSet.apps',
  'Work.work.karmada.io',
  'OverridePolicy.policy.karmada.io',
  'ClusterOverridePolicy.policy.karmada.io',
];

/** The header of a snapshot whose control plane ran some release from v1.OLDEST to v1.NEWEST. */
export const somewhereIn = (oldest, newest) =>
  writeHeader({ karmadaVersion: { oldest, newest }, resources: [], wholeKinds });
