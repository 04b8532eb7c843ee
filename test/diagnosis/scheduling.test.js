// From a binding to its clusters.
import { testDiagnoses } from '../support/diagnoses.js';
import { BY_ROOM, cluster, condition, EVENLY } from '../support/objects.js';
import { member, on, policy, workload } from '../support/plans.js';
import { BOTH, WEB } from '../support/running.js';

const placed = (placement, web = WEB) => [web, policy('web', [web], placement)];
const labelled = (env) => ({ clusterAffinity: { labelSelector: { matchLabels: { env } } } });
const withEnvs = (...envs) =>
  envs.map((env, index) => member(`member${index + 1}`, { labels: { env } }));
const REFUSED = [condition('Scheduled', 'False', 'Unschedulable', 'no room')];

testDiagnoses({
  'a label that no cluster has': {
    given: placed(labelled('staging')),
    state: 'Failed',
    problems: ['Unschedulable'],
    says: /no cluster fits: member1 .*env=staging/,
    counts: '0/2',
  },
  'a scaling to 100, with 48 placed and no more room': {
    given: placed({ ...BOTH, ...BY_ROOM }, workload('web', { replicas: 48, cpu: '1' })),
    members: ['member1', 'member2'].map((name) => member(name, { cores: 24 })),
    edit(scene) {
      scene.get('Deployment').spec.replicas = 100;
      scene.binding().spec.replicas = 100;
      scene.binding().status.conditions = REFUSED;
    },
    state: 'Failed',
    problems: ['Unschedulable'],
    counts: '48/100',
  },
  'a scheduler that has not answered': {
    edit: (scene) => (scene.binding().metadata.generation = 2),
    state: 'Progressing',
    problems: ['Behind'],
  },
  'suspended scheduling': {
    edit: (scene) => (scene.binding().spec.suspension = { scheduling: true }),
    state: 'Progressing',
    problems: ['Suspended'],
  },
  'a misspelt label on one cluster': {
    given: placed(labelled('prod')),
    members: withEnvs('prod', 'prdo'),
    state: 'Ready',
    problems: ['ClusterLeftOut member2'],
    says: /env=prdo/,
  },
  'a misspelt cluster among others': {
    given: placed(on('member1', 'membre2')),
    state: 'Ready',
    problems: ['ClusterLeftOut membre2'],
    says: /member2/,
  },
  'a member that does not serve the kind': {
    members: [member('member1'), cluster('member2', { status: { apiEnablements: [] } })],
    state: 'Ready',
    problems: ['MissingAPI member2'],
  },

  'labels that differ on purpose': {
    given: placed(labelled('zone-a')),
    members: withEnvs('zone-a', 'zone-b', 'zone-a2'),
    state: 'Ready',
  },
  'a failure that lingers after its edit was undone': {
    given: placed({ ...BOTH, ...EVENLY }),
    edit: (scene) => (scene.binding().status.conditions = REFUSED),
    state: 'Ready',
    counts: '2/2',
  },
  'fewer replicas than clusters': {
    given: placed(EVENLY),
    state: 'Ready',
    counts: '2/2',
  },
  'no replicas, on every cluster': {
    given: placed(BOTH, workload('web', { replicas: 0 })),
    state: 'Ready',
    counts: '0/0',
  },
  'no replicas to divide': {
    given: placed({ ...BOTH, ...EVENLY }, workload('web', { replicas: 0 })),
    state: 'Ready',
    counts: '0/0',
  },
});
