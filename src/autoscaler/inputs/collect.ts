// Reads what a one-off command needs to know about some FederatedHPAs.
import pLimit from 'p-limit';
import { groupBy } from '../../base/collections.ts';
import { Failure, catchFailure } from '../../base/errors.ts';
import { bindingSchema } from '../../karmada/api/binding-schema.ts';
import { keyOf } from '../../karmada/api/binding.ts';
import { listAs } from '../../karmada/fleet/fleet.ts';
import { NEWEST_VERSION } from '../../karmada/api/version.ts';
import { AUTOSCALERS, OUR_PREFIX, RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import { isFailureOf, partitionFailures, type Partitioned } from '../../kube/schema.ts';
import { readClusterState } from '../../scheduler/cluster-state.ts';
import { isSameTarget, readWorkload, type Lookups } from './read.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { autoscalerSchema, scalerSchema, type Autoscaler, type OtherScaler } from '../schemas.ts';
import { CRON_AUTOSCALERS, MEMBER_AUTOSCALERS, type MetricsSource } from './metrics-source.ts';

/** The label of the FederatedHPA with which the controller tests for Karmada's. */
export const CANARY = `${OUR_PREFIX}/canary`;

const AT_ONCE = 16;

export interface CollectedInput {
  input: AutoscalerInput;
  /** Other scalers that own the same workload. */
  rivals: string[];
}

export const isCanary = ({ metadata }: Autoscaler) => metadata.labels?.[CANARY] !== undefined;

export function neighboursAmong(all: Iterable<Autoscaler>): Lookups['neighbours'] {
  const byNamespace = groupBy(all, ({ metadata }) => metadata.namespace);
  return ({ metadata: own }) =>
    (byNamespace.get(own.namespace) ?? []).filter(({ metadata }) => metadata.name !== own.name);
}

/** Gives a function that names the members' own autoscalers of a workload. Each list is read once. */
function memberRivalsIn(source: MetricsSource) {
  const lists = new Map<string, Promise<OtherScaler[] | Failure>>();
  const scalersIn = async (member: string, namespace = '') => {
    const key = `${member} ${namespace}`;
    const place = { member, namespace, selector: [] };
    const list =
      lists.get(key) ?? catchFailure(source.list(MEMBER_AUTOSCALERS, scalerSchema, place));
    lists.set(key, list);
    const scalers = await list;
    return scalers instanceof Failure ? [] : scalers;
  };

  return async ({
    autoscaler: { metadata, spec },
    members,
  }: AutoscalerInput): Promise<string[]> => {
    const holders = members.filter(({ assigned, outage }) => assigned !== undefined && !outage);
    const found = holders.map(async ({ name: member }) =>
      (await scalersIn(member, metadata.namespace))
        .filter((each) => isSameTarget(each.spec.scaleTargetRef, spec.scaleTargetRef))
        .map(
          (each) =>
            `HorizontalPodAutoscaler ${each.metadata.name} in ${member} scales the same workload`,
        ),
    );
    return (await Promise.all(found)).flat();
  };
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

  const [{ members }, bindings, crons] = await Promise.all([
    readClusterState(fleet, NEWEST_VERSION),
    listAs(bindingSchema, fleet, RESOURCE_BINDINGS, namespace),
    catchFailure(listAs(scalerSchema, fleet, CRON_AUTOSCALERS, namespace)),
  ]);
  const byKey = new Map(bindings.objects.map((each) => [keyOf(each), each]));
  const lookups = {
    members,
    binding: (key: string) => byKey.get(key),
    neighbours: neighboursAmong(all),
    asKarmadaDoes: true,
  };
  const cronRivals = ({ kind, metadata, spec }: Autoscaler) =>
    (crons instanceof Failure ? [] : crons.objects)
      .filter((cron) => cron.metadata.namespace === metadata.namespace)
      .filter((cron) =>
        [spec.scaleTargetRef, { kind, name: metadata.name }].some((each) =>
          isSameTarget(cron.spec.scaleTargetRef, each),
        ),
      )
      .map(
        (cron) =>
          `CronFederatedHPA ${cron.metadata.name} changes ${cron.spec.scaleTargetRef.kind === kind ? 'its bounds' : 'the same replicas'} on a schedule`,
      );
  const memberRivals = memberRivalsIn(source);
  const read = async (autoscaler: Autoscaler): Promise<CollectedInput> => {
    const input = await readWorkload(source, autoscaler, lookups);
    return {
      input,
      rivals: [...(await memberRivals(input)), ...cronRivals(autoscaler)],
    };
  };

  const results = await pLimit(AT_ONCE).map(chosen, (each) => catchFailure(read(each)));
  return partitionFailures([...failures, ...results]);
}
