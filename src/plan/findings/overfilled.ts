// The clusters to which a change adds more than they have room for.
import { oncePer } from '../../base/collections.ts';
import { isWorkload, type Binding, type Target } from '../../karmada/api/binding.ts';
import type { Move } from '../../moves/move.ts';
import { describeOvercommit, overcommitsOf } from '../../moves/overcommit.ts';
import type { Members } from '../../scheduler/members.ts';
import { isOverridden, keepsOwnReplicas, sizeAsSent, type Side } from '../copies.ts';
import type { TemplateOutcome } from '../outcome.ts';
import type { Danger } from './finding.ts';

function halfMove(side: Side, binding: Binding, targets: Target[]): Move {
  const [before, after] = side === 'before' ? [targets, []] : [[], targets];
  return { binding, before, after, moved: 1, uncertainties: [], risks: [], dependsOnRoom: false };
}

/** Replicas may change their size as well as their place, so each leaves as it was and arrives as it will be. */
function halvesOf(outcome: TemplateOutcome, side: Side): Move[] {
  const binding = outcome.bindings[side];
  if (!binding || !isWorkload(binding)) return [];
  const copyOn = (name: string) => outcome.members.find(({ cluster }) => cluster === name);
  const rendered = outcome[side].filter(({ name }) => {
    const copy = copyOn(name);
    return !copy || !(copy.failure || keepsOwnReplicas(copy));
  });
  if (!isOverridden(outcome)) return [halfMove(side, binding, rendered)];
  const sizeIn = oncePer(sizeAsSent);
  return rendered.map((target) => {
    const size = sizeIn(copyOn(target.name)?.[side]);
    if (!size) return halfMove(side, binding, [target]);
    const sized = { ...binding, spec: { ...binding.spec, ...size } };
    return halfMove(side, sized, [{ name: target.name, replicas: size.replicas }]);
  });
}

function writesTo({ members }: TemplateOutcome, name: string): boolean {
  const action = members.find(({ cluster }) => cluster === name)?.action;
  return action === 'create' || action === 'update';
}

export function overfilledClusters(
  outcomes: readonly TemplateOutcome[],
  members: Members,
): Danger[] {
  const moves = outcomes.flatMap((each) => [
    ...halvesOf(each, 'before'),
    ...halvesOf(each, 'after'),
  ]);
  return overcommitsOf(moves, members).map((overcommit) => ({
    reason: 'Overfilled',
    message: describeOvercommit(overcommit, 'change'),
    workloads: outcomes
      .filter((each) => writesTo(each, overcommit.cluster))
      .map(({ workload }) => workload),
  }));
}
