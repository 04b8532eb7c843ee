// A fleet of 100 clusters, with bindings of every strategy, made from a seed.
import fc from 'fast-check';
import {
  binding,
  BY_ROOM,
  cluster,
  DUPLICATED,
  EVENLY,
  PACKED,
} from '../../test/support/objects.js';

const SEED = 1;
const NAMES = Array.from({ length: 100 }, (_, index) => `member${index}`);
const GRADES = [0, 1, 2, 4, 8, 16, 32, 64];

function memberOf(name, index, hasModels) {
  const member = cluster(name, { cores: 2000 + index * 37, labels: { tier: `t${index % 10}` } });
  if (!hasModels) return member;
  member.spec.resourceModels = GRADES.map((min, grade) => ({
    grade,
    ranges: [{ name: 'cpu', min: String(min), max: String(GRADES[grade + 1] ?? 1000) }],
  }));
  member.status.resourceSummary.allocatableModelings = GRADES.map((_, grade) => ({
    grade,
    count: (index + grade) % 9,
  }));
  return member;
}

const workloads = fc.record({
  strategy: fc.constantFrom(EVENLY, BY_ROOM, PACKED, DUPLICATED),
  tier: fc.option(fc.nat(9), { freq: 4 }),
  home: fc.constantFrom(...NAMES),
  replicas: fc.integer({ min: 1, max: 30 }),
  cpu: fc.constantFrom('100m', '250m', '500m', '1'),
});

export function fleetOf(size, hasModels) {
  const bindings = fc
    .sample(workloads, { seed: SEED, numRuns: size })
    .map(({ strategy, tier, home, replicas, cpu }, index) => {
      const affinity =
        tier === null
          ? {}
          : { clusterAffinity: { labelSelector: { matchLabels: { tier: `t${tier}` } } } };
      return binding(`app${index}`, {
        namespace: `team${index % 50}`,
        on: { [home]: replicas },
        placement: { ...strategy, ...affinity },
        spec: { replicaRequirements: { resourceRequest: { cpu } } },
      });
    });
  return {
    apiVersion: 'v1',
    kind: 'List',
    items: [...NAMES.map((name, index) => memberOf(name, index, hasModels)), ...bindings],
  };
}
