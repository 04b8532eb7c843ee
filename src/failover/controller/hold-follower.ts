// Follows each binding from when it may have holds until its Works show that they are lifted.
import { keyOf, type Binding } from '../../karmada/api/binding.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { holdsOn } from '../../moves/holds.ts';
import { LiftedHolds } from '../../moves/lifted-holds.ts';
import type { WaitStep } from '../../moves/step.ts';
import { surgeOf } from '../../moves/surge/record.ts';
import { evictionsOf } from '../protocol/eviction.ts';
import type { FailoverDecision } from './decision.ts';

const IDLE: WaitStep = { kind: 'wait', reason: 'a change' };

const isMoving = (binding: Binding) =>
  holdsOn(binding).length > 0 ||
  surgeOf(binding) !== undefined ||
  evictionsOf(binding).some(({ progress }) => !progress.purged);

export class HoldFollower {
  private readonly fleet: Fleet;
  private readonly followed = new Map<string, LiftedHolds>();

  constructor(fleet: Fleet) {
    this.fleet = fleet;
  }

  forget(key: string): void {
    this.followed.delete(key);
  }

  async amend(binding: Binding, decision: FailoverDecision): Promise<FailoverDecision> {
    const key = keyOf(binding);
    if (!this.followed.has(key) && isMoving(binding)) {
      this.followed.set(key, new LiftedHolds(this.fleet, binding, true));
    }
    const holds = this.followed.get(key);
    if (!holds) return decision;

    const step = await holds.before(binding, decision.write ?? IDLE);
    if (holds.dueAt === Infinity && !isMoving(binding)) this.forget(key);
    if (step.kind === 'write') return { ...decision, write: step };
    const until = Math.min(decision.until ?? Infinity, holds.dueAt);
    return { ...decision, write: undefined, until: until === Infinity ? undefined : until };
  }
}
