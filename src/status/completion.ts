// Kinds that run to completion, and whether a copy of one has ended.
import { listAt, textAt } from '../base/json.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { collectedStatus, type Work } from '../karmada/api/work.ts';
import { groupOf } from '../kube/objects.ts';
import { reportFrom } from './copy.ts';

type HasEnded = (status: unknown) => boolean;

function byCondition(...types: string[]): HasEnded {
  return (status) =>
    listAt(status, 'conditions').some(
      (each) => types.includes(textAt(each, 'type') ?? '') && textAt(each, 'status') === 'True',
    );
}

function byField(path: string, ...values: string[]): HasEnded {
  return (status) => values.includes(textAt(status, ...path.split('.')) ?? '');
}

const TRAINING = byCondition('Succeeded', 'Failed');

/** By group and kind. */
const JOBS: Record<string, HasEnded> = {
  'apps.kruise.io/BroadcastJob': byField('phase', 'completed', 'failed'),
  'argoproj.io/Workflow': byField('phase', 'Succeeded', 'Failed', 'Error'),
  'batch/Job': byCondition('Complete', 'Failed', 'SuccessCriteriaMet', 'FailureTarget'),
  'batch.volcano.sh/Job': byField('state.phase', 'Completed', 'Failed', 'Terminated', 'Aborted'),
  'jobset.x-k8s.io/JobSet': byCondition('Completed', 'Failed'),
  'kubeflow.org/MPIJob': TRAINING,
  'kubeflow.org/PyTorchJob': TRAINING,
  'kubeflow.org/TFJob': TRAINING,
  'ray.io/RayJob': byField('jobStatus', 'SUCCEEDED', 'FAILED', 'STOPPED'),
  'sparkoperator.k8s.io/SparkApplication': byField('applicationState.state', 'COMPLETED', 'FAILED'),
};

/** These usually run for good, and count only once they have ended. */
const SOMETIMES_ENDING: Record<string, HasEnded> = {
  '/Pod': byField('phase', 'Succeeded', 'Failed'),
  'flink.apache.org/FlinkDeployment': byField('jobStatus.state', 'FINISHED'),
};

const ENDING_KINDS = new Set(
  Object.keys({ ...JOBS, ...SOMETIMES_ENDING }).map((key) => key.slice(key.indexOf('/') + 1)),
);

/** Empty for a kind that is in neither table, as nearly all of a fleet are. */
function tableKeyOf({ spec: { resource } }: Binding): string {
  const { apiVersion, kind } = resource;
  return ENDING_KINDS.has(kind) ? `${groupOf(apiVersion)}/${kind}` : '';
}

export const runsToCompletion = (binding: Binding) => tableKeyOf(binding) in JOBS;

export const isBatchJob = (binding: Binding) => tableKeyOf(binding) === 'batch/Job';

/** The clusters on which it has ended. That stays so, and so even a stale report counts. */
export function endedOn(binding: Binding, works: ReadonlyMap<string, Work>): string[] {
  const key = tableKeyOf(binding);
  const hasEnded = JOBS[key] ?? SOMETIMES_ENDING[key];
  if (!hasEnded) return [];
  const statusOn = (cluster: string) => {
    const work = works.get(cluster);
    return reportFrom(binding, cluster)?.status ?? (work && collectedStatus(work));
  };
  return (binding.spec.clusters ?? [])
    .map(({ name }) => name)
    .filter((name) => hasEnded(statusOn(name)));
}

const FAILED_PHASES = ['Aborted', 'Error', 'FAILED', 'Failed', 'Terminated', 'failed'];

/** Of a copy that has ended: whether it ended badly, and the member's reason. */
export function failureIn(status: unknown): string | undefined {
  const condition = listAt(status, 'conditions').find(
    (each) =>
      ['Failed', 'FailureTarget'].includes(textAt(each, 'type') ?? '') &&
      textAt(each, 'status') === 'True',
  );
  if (condition) {
    return (
      [textAt(condition, 'reason'), textAt(condition, 'message')].filter(Boolean).join(': ') ||
      'Failed'
    );
  }
  const phases = ['phase', 'state.phase', 'jobStatus', 'applicationState.state'].map((path) =>
    textAt(status, ...path.split('.')),
  );
  return phases.find((phase) => phase !== undefined && FAILED_PHASES.includes(phase));
}
