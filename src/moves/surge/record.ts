// The record of a surge, in an annotation of the binding. Fields may be added, and never reinterpreted.
import { nullable, picklist, type InferOutput } from 'valibot';
import { distinct } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import { withAnnotations } from '../../karmada/api/binding-edits.ts';
import { evictionTask, targets } from '../../karmada/api/binding-schema.ts';
import { placedClusters, type Binding } from '../../karmada/api/binding.ts';
import { OUR_PREFIX } from '../../karmada/api/resources.ts';
import {
  boolean,
  fieldsAndMore,
  listOf,
  mapOf,
  optional,
  text,
  timestamp,
  validate,
} from '../../kube/schema.ts';
import { formatTimestamp } from '../../kube/time.ts';
import { runsToCompletion } from '../../status/completion.ts';
import { holdsOn } from '../holds.ts';
import type { Skip } from '../move.ts';

const SURGE = `${OUR_PREFIX}/surge`;

const surgeSchema = fieldsAndMore({
  /** Dependencies are pinned while it is Preparing, and unpinned once it is Finished or WentBack. */
  stage: picklist(['Preparing', 'Moving', 'Finished', 'WentBack']),
  /** The placement and the affinity group to go back to. */
  before: targets,
  group: optional(text),
  /** When it goes back, unless the new replicas serve. Absent for no limit. */
  deadline: optional(timestamp),
  /** Whether the controller began it, and so takes it further before the deadline. */
  byController: optional(boolean),
  /** The cluster that a restore returns to. */
  restores: optional(text),
  /** Set for a workload that cannot be held, and so never goes back. */
  isPlain: optional(boolean),
  /** Whether the scheduler was failing on the binding already. */
  wasFailing: optional(boolean),
  deleteData: optional(boolean),
  /** The clusters from which propagated claims may go with the workload. */
  dropsClaimsOn: optional(listOf(text)),
  /** What going back puts on the binding, beside the placement. */
  onGoingBack: optional(
    fieldsAndMore({ task: optional(evictionTask), annotations: optional(mapOf(nullable(text))) }),
  ),
  /** Why it did not end as planned. */
  cause: optional(text),
});

export type Surge = InferOutput<typeof surgeSchema>;

/** A record that cannot be read is taken as overdue, with the held replicas to go back to. */
export function surgeOf(binding: Binding): Surge | undefined {
  const stored = binding.metadata.annotations?.[SURGE];
  if (stored === undefined) return undefined;
  const surge = validate(surgeSchema, parseJson(stored));
  if (!(surge instanceof Failure)) return surge;
  const held = holdsOn(binding);
  const others = (binding.spec.clusters ?? []).filter(
    ({ name }) => !held.some((each) => each.name === name),
  );
  const stage = held.length > 0 ? 'Moving' : 'Finished';
  return { stage, before: held.length > 0 ? held : others, deadline: formatTimestamp(0) };
}

export function withSurge(binding: Binding, surge: Surge | undefined): Binding {
  return withAnnotations(binding, { [SURGE]: surge ? JSON.stringify(surge) : null });
}

export const isSurging = (binding: Binding) => surgeOf(binding)?.stage === 'Moving';

/** The old ones and the new ones. */
export function clustersOfSurge(binding: Binding, { before }: Surge): string[] {
  return distinct([...before.map(({ name }) => name), ...placedClusters(binding)]);
}

export const deadlineOf = ({ deadline }: Surge) => (deadline ? Date.parse(deadline) : Infinity);

/** Why old and new replicas must not run side by side, if they must not. */
export function obstacleToSurge(binding: Binding): string | undefined {
  if (runsToCompletion(binding)) {
    return 'it runs to completion, and a hold would change what it runs';
  }
  const { application, cluster } = binding.spec.failover ?? {};
  const modes = [application?.purgeMode, cluster?.purgeMode];
  const isDirect = modes.includes('Directly') || modes.includes('Immediately');
  return isDirect ? 'its policy purges Directly, so it must never run twice' : undefined;
}

export function cannotSurge(obstacle: string): Skip {
  return { kind: 'CannotSurge', message: `it cannot be surged, since ${obstacle}` };
}

/** Whether anyone may settle it, since whoever began it has had their time. */
export function isLeftOpen(surge: Surge, now: number): boolean {
  return surge.stage === 'Finished' || surge.stage === 'WentBack' || now >= deadlineOf(surge);
}
