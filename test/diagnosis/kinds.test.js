// Jobs, DaemonSets, kinds without replicas, and what a workload needs beside it.
import { testDiagnoses } from '../support/diagnoses.js';
import { condition, EVENLY } from '../support/objects.js';
import { configMap, job, policy, workload } from '../support/plans.js';
import { BOTH } from '../support/running.js';

const REPORT = job('report', { completions: 10, parallelism: 2 });
const DONE = { succeeded: 5, conditions: [condition('Complete', 'True')] };
const FAILED = { succeeded: 1, conditions: [condition('Failed', 'True', 'BackoffLimitExceeded')] };

const jobWith = (first, second) => ({
  of: 'job/report',
  given: [REPORT, policy('report', [REPORT], { ...BOTH, ...EVENLY })],
  edit(scene) {
    scene.report('member1', 'report').status = first;
    scene.report('member2', 'report').status = second;
  },
});

const AGENT = workload('agent', { kind: 'DaemonSet', spec: { replicas: undefined } });

const daemonsWith = (numberReady, health) => ({
  of: 'daemonset/agent',
  given: [AGENT, policy('agent', [AGENT], BOTH)],
  edit(scene) {
    scene.report('member1', 'agent').status = { desiredNumberScheduled: 3, numberReady: 3 };
    const status = { desiredNumberScheduled: 5, numberReady };
    Object.assign(scene.report('member2', 'agent'), { health, status });
  },
});

const SETTINGS = configMap('settings', { colour: 'red' });
const SETTINGS_ALONE = { of: 'cm/settings', given: [SETTINGS, policy('cm', [SETTINGS], BOTH)] };

function needing(reference, spec, ...others) {
  const envFrom = [{ configMapRef: { name: 'settings', ...reference } }];
  const web = workload('web', { container: { envFrom } });
  return [web, policy('web', [web], BOTH, spec), ...others];
}
const MISSING = { state: 'Ready', problems: ['MissingDependency member1'] };

testDiagnoses({
  'a Job that has ended everywhere': { ...jobWith(DONE, DONE), state: 'Complete', counts: '10/10' },
  'a Job that still runs on one member': {
    ...jobWith(DONE, { active: 1, succeeded: 2 }),
    state: 'Ready',
    counts: '7/10',
  },
  'a failed Job, which Karmada calls Healthy': {
    ...jobWith(DONE, FAILED),
    state: 'Failed',
    problems: ['JobFailed member2'],
    says: /BackoffLimitExceeded/,
    counts: '6/10',
  },
  'a DaemonSet on every node': { ...daemonsWith(5, 'Healthy'), state: 'Ready', counts: '8/8' },
  'a DaemonSet that lacks a pod': {
    ...daemonsWith(4, 'Unhealthy'),
    state: 'Progressing',
    problems: ['Unhealthy member2'],
    counts: '7/8',
  },
  'a ConfigMap counts its copies': { ...SETTINGS_ALONE, state: 'Ready', counts: '2/2' },
  "a ConfigMap's edit, which has no generation": {
    ...SETTINGS_ALONE,
    edit: (scene) => (scene.get('ConfigMap', 'settings').data.colour = 'blue'),
    state: 'Progressing',
    problems: ['Behind member1', 'Behind member2'],
  },

  'a ConfigMap that is not sent along': {
    given: needing({}, {}, SETTINGS),
    ...MISSING,
    says: /ConfigMap settings.*member1 and member2[^]*propagateDeps: true/,
  },
  'a ConfigMap that does not exist': {
    given: needing({}, { propagateDeps: true }),
    ...MISSING,
    says: /no such object/,
  },
  'a ConfigMap that a member refuses': {
    given: needing({}, { propagateDeps: true }, SETTINGS),
    edit: (scene) => scene.refuse('member1', 'already exists', 'settings'),
    ...MISSING,
  },
  'a ConfigMap that follows': {
    given: needing({}, { propagateDeps: true }, SETTINGS),
    state: 'Ready',
  },
  'that ConfigMap itself, which has no policy': {
    of: 'cm/settings',
    given: needing({}, { propagateDeps: true }, SETTINGS),
    state: 'Ready',
  },
  'a ConfigMap with a policy of its own': {
    given: needing({}, {}, ...SETTINGS_ALONE.given),
    state: 'Ready',
  },
  'an optional ConfigMap': { given: needing({ optional: true }), state: 'Ready' },
});
