// Reads what a one-off command needs to know about some FederatedHPAs.
import pLimit from 'p-limit';
import { catchFailure, Failure } from '../../base/errors.ts';
import { bindingSchema } from '../../karmada/api/binding-schema.ts';
import { keyOf, placedClusters, type Binding } from '../../karmada/api/binding.ts';
import { AUTOSCALERS, OUR_PREFIX, RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { listAs } from '../../karmada/fleet/fleet.ts';
import { describeKey, type ObjectKey } from '../../kube/objects.ts';
import { isFailureOf, partitionFailures, type Partitioned } from '../../kube/schema.ts';
import {
  leftOutClusters,
  readClusterStateIfAllowed,
  withoutClusters,
  type ClusterState,
} from '../../scheduler/cluster-state.ts';
import { DEFAULT_MODEL } from '../../scheduler/model.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { autoscalerSchema, type Autoscaler } from '../schemas.ts';
import type { MetricsSource } from './metrics-source.ts';
import { NamesakeFinder } from './namesakes.ts';
import { oldCopiesOf } from './old-copies.ts';
import { bindingKeyOf, readWorkload } from './read-workload.ts';
import { RivalFinder, rivalsAmong } from './rivals.ts';

/** The label of the FederatedHPA with which the controller tests for Karmada's. */
export const CANARY = `${OUR_PREFIX}/canary`;

// Enough for their reads of a member to be joined.
const AT_ONCE = 64;

export interface CollectedInput {
  input: AutoscalerInput;
  binding?: Binding;
  clusterState?: ClusterState;
  /** Of other scalers that act on the same workload, and of what could not be read. */
  warnings: string[];
}

export const isCanary = ({ metadata }: Autoscaler) => metadata.labels?.[CANARY] !== undefined;

/** Without the Clusters, each member that a binding names is tried. */
function assumedMembers(bindings: Binding[]): Map<string, { isReady: boolean }> {
  const names = bindings.flatMap((each) => [...placedClusters(each), ...oldCopiesOf(each).keys()]);
  return new Map(names.map((name) => [name, { isReady: true }]));
}

export async function collectInputs(
  source: MetricsSource,
  namespace: string | undefined,
  name?: string,
): Promise<Partitioned<CollectedInput>> {
  const { fleet } = source;
  const listed = await listAs(autoscalerSchema, fleet, AUTOSCALERS, namespace);
  const all = listed.objects.filter((each) => !isCanary(each));
  const chosen = all.filter(({ metadata }) => name === undefined || metadata.name === name);
  const failures = listed.failures.filter(
    (failure) => name === undefined || isFailureOf(failure, { namespace, name }),
  );
  if (name !== undefined && chosen.length + failures.length === 0) {
    throw new Failure(`there is no FederatedHPA "${name}" in namespace ${namespace}`);
  }
  if (chosen.length === 0) return { objects: [], failures };

  const [clusterState, bindings, rivals] = await Promise.all([
    readClusterStateIfAllowed(fleet, DEFAULT_MODEL, () => {}),
    listAs(bindingSchema, fleet, RESOURCE_BINDINGS, namespace),
    RivalFinder.open(source, namespace),
  ]);
  const byKey = new Map(bindings.objects.map((each) => [keyOf(each), each]));
  const lookups = {
    members: clusterState?.members ?? assumedMembers(bindings.objects),
    binding: (key: ObjectKey) =>
      byKey.get(describeKey(key)) ?? bindings.failures.find((each) => isFailureOf(each, key)),
    rival: rivalsAmong(all),
    namesakes: new NamesakeFinder(fleet, Infinity),
    readsForDefects: true,
  };
  const clusterWarnings = clusterState ? leftOutClusters(clusterState) : [withoutClusters(fleet)];
  const read = async (autoscaler: Autoscaler): Promise<CollectedInput> => {
    const input = await readWorkload(source, autoscaler, lookups);
    const rivalWarnings = await rivals.warningsFor(input);
    return {
      input,
      binding: byKey.get(describeKey(bindingKeyOf(autoscaler))),
      clusterState,
      warnings: [...rivalWarnings, ...(input.warnings ?? []), ...clusterWarnings],
    };
  };

  const results = await fleet.meter.during('Reading metrics', chosen.length, (task) =>
    pLimit(AT_ONCE).map(chosen, async (each) => {
      const result = await catchFailure(read(each));
      await task.step();
      return result;
    }),
  );
  return partitionFailures([...failures, ...results]);
}
