// What `failover restore` does to one binding.
import { isPlacedOn } from '../../karmada/api/binding.ts';
import type { Observation } from '../../moves/observation.ts';
import type { MoveOperation } from '../../moves/operation.ts';
import { planAsItStands, type Consent, type Plan } from '../../moves/plan.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { planOpenSurge } from '../../moves/surge/run.ts';
import { asIfUncordoned } from '../cordon.ts';
import { planRestore } from '../plan/restore.ts';
import { evictionFrom, worksNeeded } from '../protocol/eviction.ts';
import { nothingTo, withMalformedRisk } from './common.ts';
import { planBackAlready, returnedTo, returnSteps } from './return-steps.ts';

export interface RestoreOptions {
  cluster: string;
  consent: Consent;
  /** Whether the run lifts the cordon first. */
  uncordons: boolean;
  /** Milliseconds; zero means no limit. */
  timeout: number;
}

function planOn(observation: Observation, { cluster, consent }: RestoreOptions): Plan {
  const { binding } = observation;
  const resumed =
    surgeOf(binding)?.restores === cluster ? planOpenSurge('restore', observation) : undefined;
  if (resumed) return resumed;
  const eviction = evictionFrom(binding, cluster);
  if (eviction) return planRestore(observation, eviction, consent.isBulk);
  if (isPlacedOn(binding, cluster)) return planBackAlready(observation);
  return nothingTo('restore', planAsItStands('restore', observation));
}

export function restoreOperation(options: RestoreOptions): MoveOperation {
  const { cluster, consent, uncordons } = options;
  return {
    consent,
    concerns: (observation) =>
      evictionFrom(observation.binding, cluster) !== undefined ||
      surgeOf(observation.binding)?.restores === cluster ||
      returnedTo(observation, cluster).length > 0,
    worksNeeded,
    plan(observation) {
      const clusterState = uncordons
        ? asIfUncordoned(observation.clusterState, cluster)
        : observation.clusterState;
      return withMalformedRisk(planOn({ ...observation, clusterState }, options));
    },
    steps: (plan, context) => returnSteps(plan, options, context),
  };
}
