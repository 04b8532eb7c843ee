// The templates and bindings that a simulation starts with.
import { DEPENDENCIES_ANNOTATION } from '../../../src/karmada/api/binding.ts';
import {
  armed,
  binding,
  BY_ROOM,
  dependency,
  DUPLICATED,
  EVENLY,
  PACKED,
} from '../../support/objects.js';

const group = (affinityName, ...clusterNames) => ({ affinityName, clusterNames });
const PAIR = { clusterAffinity: { clusterNames: ['a', 'b'] } };
const GROUPS = { ...EVENLY, clusterAffinities: [group('main', 'a'), group('backup', 'b', 'c')] };

/** Each has a placement, and where the workload is at the start. */
export const LAYOUTS = {
  even: { placement: EVENLY, on: { a: 2, b: 2, c: 2 } },
  uneven: { placement: EVENLY, on: { a: 3, b: 3 } },
  lopsided: { placement: EVENLY, on: { a: 6 } },
  pair: { placement: { ...EVENLY, ...PAIR }, on: { a: 3, b: 3 } },
  byRoom: { placement: BY_ROOM, on: { a: 4, b: 2 } },
  packed: { placement: PACKED, on: { a: 6 } },
  onMain: { placement: GROUPS, on: { a: 6 }, group: 'main' },
  onBackup: { placement: GROUPS, on: { b: 3, c: 3 }, group: 'backup' },
  duplicated: { placement: { ...DUPLICATED, ...PAIR }, on: { a: 3, b: 3 }, replicas: 3 },
};

const claimsEach = (whenDeleted, whenScaled) => ({
  kind: 'StatefulSet',
  spec: {
    volumeClaimTemplates: [{ metadata: { name: 'disk' } }],
    persistentVolumeClaimRetentionPolicy: { whenDeleted, whenScaled },
  },
});

/** Karmada sends the claim `shared` along. `local` exists only in members a and b. */
export const SHAPES = {
  stateless: {},
  sharedClaim: { mounts: 'shared' },
  localClaim: { mounts: 'local' },
  retains: claimsEach('Retain', 'Retain'),
  deletes: claimsEach('Delete', 'Retain'),
  deletesOnScale: claimsEach('Retain', 'Delete'),
  job: { kind: 'Job', apiVersion: 'batch/v1' },
};

export const GRACE_SECONDS = 30;

function build({ name, shape, layout, purgeMode = 'Gracefully' }) {
  const { apiVersion = 'apps/v1', kind = 'Deployment', mounts, spec } = SHAPES[shape];
  const { placement, on, group: schedulerObservingAffinityName, replicas = 6 } = LAYOUTS[layout];
  const failover = armed({
    purgeMode,
    gracePeriodSeconds: GRACE_SECONDS,
    decisionConditions: { tolerationSeconds: 15 },
  });
  const status = { schedulerObservingAffinityName };
  const own = binding(name, { apiVersion, kind, on, placement, status });
  Object.assign(own.spec, failover, { replicas });
  if (mounts) {
    const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', name: mounts };
    own.metadata.annotations[DEPENDENCIES_ANNOTATION] = JSON.stringify([claim]);
  }
  const volumes = mounts ? [{ persistentVolumeClaim: { claimName: mounts } }] : [];
  const template = { kind, metadata: { name }, spec: { ...spec, template: { spec: { volumes } } } };
  return { own, template, mounts };
}

export function objectsFor(workloads) {
  const built = workloads.map(build);
  const dependencies = built.map(({ own, template }) =>
    dependency('ConfigMap', `${template.metadata.name}-settings`, own),
  );
  const claims = built
    .filter(({ mounts }) => mounts === 'shared')
    .map(({ own }) => dependency('PersistentVolumeClaim', 'shared', own));
  if (claims.length > 0) {
    claims[0].spec.requiredBy = claims.flatMap(({ spec }) => spec.requiredBy);
    dependencies.push(claims[0]);
  }
  const templates = [
    ...built.map(({ template }) => template),
    ...dependencies.map(({ spec: { resource } }) => ({
      kind: resource.kind,
      metadata: { name: resource.name },
    })),
  ];
  return {
    bindings: [...built.map(({ own }) => own), ...dependencies],
    templates: new Map(templates.map((each) => [each.metadata.name, each])),
  };
}
