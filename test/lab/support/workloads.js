// The workloads and placements from which scenarios about moves are made.
import { object, podTemplate, replicatedSpec } from './objects.js';

/** No message of the plugin holds these words, so finding one shows that it named the object. */
export const CLAIM = 'ledger';
export const CONFIG = 'dials';

const STORAGE = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const VOLUMES = {
  [CLAIM]: { name: CLAIM, persistentVolumeClaim: { claimName: CLAIM } },
  [CONFIG]: { name: CONFIG, configMap: { name: CONFIG } },
};

export const claim = () => object('v1', 'PersistentVolumeClaim', CLAIM, { spec: STORAGE });
export const configMap = () => object('v1', 'ConfigMap', CONFIG, { data: { level: '1' } });

/** `mounted` are CLAIM, CONFIG, both or neither. */
export function deployment(name, replicas, ...mounted) {
  const template = podTemplate(name, { volumes: mounted.map((mount) => VOLUMES[mount]) });
  const spec = { ...replicatedSpec(name, replicas), template };
  return object('apps/v1', 'Deployment', name, { spec });
}

/** `pod` is a pod spec, with `requests` for those of its one container. */
export function deploymentOf(name, replicas, { requests, ...pod }) {
  const containers = [{ name: 'app', image: 'app:1', resources: { requests } }];
  const template = podTemplate(name, { containers, ...pod });
  const spec = { ...replicatedSpec(name, replicas), template };
  return object('apps/v1', 'Deployment', name, { spec });
}

export function statefulSet(name, replicas, persistentVolumeClaimRetentionPolicy) {
  const spec = {
    ...replicatedSpec(name, replicas),
    podManagementPolicy: 'Parallel',
    volumeClaimTemplates: [{ metadata: { name: CLAIM }, spec: STORAGE }],
    persistentVolumeClaimRetentionPolicy,
  };
  return object('apps/v1', 'StatefulSet', name, { spec });
}

export function job(name, pods = 1) {
  const template = podTemplate(name, { restartPolicy: 'Never' });
  const spec = { completions: pods, parallelism: pods, template };
  return object('batch/v1', 'Job', name, { spec });
}

export const WEIGHTED = { replicaSchedulingType: 'Divided', replicaDivisionPreference: 'Weighted' };
export const DYNAMIC = { ...WEIGHTED, weightPreference: { dynamicWeight: 'AvailableReplicas' } };
export const AGGREGATED = { ...WEIGHTED, replicaDivisionPreference: 'Aggregated' };
export const DUPLICATED = { replicaSchedulingType: 'Duplicated' };

function among(clusterNames, replicaScheduling) {
  return { clusterAffinity: { clusterNames }, replicaScheduling };
}

export const evenly = (...members) => among(members, WEIGHTED);
export const duplicated = (...members) => among(members, DUPLICATED);
export const aggregated = (...members) => among(members, AGGREGATED);

/** An affinity group for each member, which bears its name. */
export function preferring(...members) {
  const clusterAffinities = members.map((name) => ({ affinityName: name, clusterNames: [name] }));
  return { clusterAffinities, replicaScheduling: WEIGHTED };
}

/** The part of a policy that arms `failover run`. */
export function failingOver(tolerationSeconds, purge = { purgeMode: 'Gracefully' }) {
  return { failover: { application: { decisionConditions: { tolerationSeconds }, ...purge } } };
}

export const RETENTION = '/spec/persistentVolumeClaimRetentionPolicy';
export const DELETING = { whenDeleted: 'Delete' };

/** The fields with which `overriding` mounts a claim. */
export const mounts = (claimName) => ({
  '/spec/template/spec/volumes': [{ name: 'data', persistentVolumeClaim: { claimName } }],
});
