// Sees to it that a Work does not stay suspended by a hold that is gone.
// Karmada's binding controller compares with a cached Work, and runs again only when the binding's
// spec changes. If a hold is lifted before that cache shows it, the controller writes nothing.
import { listed } from '../base/text.ts';
import { isSuspendedOn, placedClusters, type Binding } from '../karmada/api/binding.ts';
import { isTerminating } from '../karmada/api/work.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { readWorks } from '../karmada/fleet/works.ts';
import { isForbidden } from '../kube/api/errors.ts';
import { holdsOn } from './holds.ts';
import { writeFrom, type Step, type Write } from './step.ts';

const FIRST_PAUSE = 1000;
const LONGEST_PAUSE = 60_000;
/** For someone who may not list Works. The second puts the binding back as it was. */
const BLIND_WAKES = 2;

const saysFalse = ({ spec }: Binding) => spec.suspension?.dispatching === false;

/** `dispatching: false` means the same as none, so this changes only the generation. */
function toggle(binding: Binding, summary: string): Write {
  const { dispatching: _toggled, ...rest } = binding.spec.suspension ?? {};
  const next = saysFalse(binding) ? rest : { ...rest, dispatching: false };
  const suspension = Object.keys(next).length > 0 ? next : undefined;
  return writeFrom(binding, { ...binding, spec: { ...binding.spec, suspension } }, summary);
}

/** Follows one binding. It stores nothing, so one that carries on after a kill doubts every cluster. */
export class LiftedHolds {
  /** When to look at the Works next, in the server's time. */
  dueAt = Infinity;
  private readonly fleet: Fleet;
  private held: string[];
  private readonly lifted = new Set<string>();
  private pause = FIRST_PAUSE;
  private blindWakesLeft = 0;
  private hasAddedFalse = false;
  /** The binding that the last wake was made from, until that is seen to have arrived. */
  private woken: Binding | undefined;

  constructor(fleet: Fleet, binding: Binding, isResumed: boolean) {
    this.fleet = fleet;
    this.held = isResumed ? placedClusters(binding) : [];
  }

  /** The step itself, or what must come before it. Only the end of a move is ever held up. */
  async before(binding: Binding, step: Step): Promise<Step> {
    const now = this.fleet.serverTime();
    this.follow(binding, now);
    const isEnd = step.kind === 'done' || (step.kind === 'write' && step.endsMove);
    if (!isEnd && !(step.kind === 'wait' && now >= this.dueAt)) return step;

    const suspended = await this.stillSuspended(binding);
    if (suspended.length === 0) {
      if (this.hasAddedFalse && saysFalse(binding)) return toggle(binding, 'removing the reminder');
      this.dueAt = Infinity;
      return step;
    }
    if (this.dueAt === Infinity) this.dueAt = now + this.pause;
    if (now < this.dueAt) {
      return { kind: 'wait', reason: `Karmada to resume dispatching to ${listed(suspended)}` };
    }
    this.woken = binding;
    this.hasAddedFalse ||= !saysFalse(binding);
    return toggle(binding, `reminding Karmada that the hold on ${listed(suspended)} is lifted`);
  }

  private follow(binding: Binding, now: number): void {
    if (this.woken && saysFalse(this.woken) !== saysFalse(binding)) {
      this.woken = undefined;
      this.blindWakesLeft = Math.max(this.blindWakesLeft - 1, 0);
      this.pause = Math.min(this.pause * 2, LONGEST_PAUSE);
      this.dueAt = now + this.pause;
    }
    const held = holdsOn(binding).map(({ name }) => name);
    const gone = this.held.filter((cluster) => !held.includes(cluster));
    this.held = held;
    if (gone.length === 0) return;
    for (const cluster of gone) this.lifted.add(cluster);
    this.blindWakesLeft = BLIND_WAKES + (this.blindWakesLeft % BLIND_WAKES);
    this.pause = FIRST_PAUSE;
    this.dueAt = now + this.pause;
  }

  private async stillSuspended(binding: Binding): Promise<string[]> {
    const clusters = placedClusters(binding).filter(
      (cluster) => this.lifted.has(cluster) && !isSuspendedOn(binding, cluster),
    );
    try {
      const [works] = await readWorks(this.fleet, [{ binding, clusters }]);
      return clusters.filter((cluster) => {
        const work = works?.get(cluster);
        return work?.spec?.suspendDispatching && !isTerminating(work);
      });
    } catch (error) {
      if (!isForbidden(error)) throw error;
      return this.blindWakesLeft > 0 ? clusters : [];
    }
  }
}
