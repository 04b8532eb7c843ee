// Stands back until the canary has been silent for longer than Karmada's autoscaler could take.
import type { Clock } from '../../base/clock.ts';
import { sumOf } from '../../base/collections.ts';
import { catchFailure, Failure } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import type { Log } from '../../controller/log.ts';
import { isForbidden } from '../../kube/api/errors.ts';
import { formatDuration } from '../../kube/duration.ts';
import type { Canary } from './canary.ts';

const HOW_TO_TURN_OFF =
  'to turn it off, start karmada-controller-manager with --controllers=*,-federatedHorizontalPodAutoscaler';

const USUAL_WAIT = 5000;
// Long enough for karmada-controller-manager to restart, win its election and fill its caches.
const WAIT_ONCE_SEEN_ON = 75_000;
// Karmada's autoscaler has one worker, and a member that does not answer holds it for this long.
const WAIT_FOR_EACH_HOLD_UP = 32_000;
const LONGEST_WAIT = 300_000;

const QUICK_POLL = 250;
const SLOW_POLL = 1000;

function silenceThatMeansOff(wasSeenOn: boolean, holdUps: number): number {
  const least = wasSeenOn ? WAIT_ONCE_SEEN_ON : USUAL_WAIT;
  return Math.min(least + holdUps * WAIT_FOR_EACH_HOLD_UP, LONGEST_WAIT);
}

export type MemberState = 'Answers' | 'Silent' | 'NotReady';

/** How often Karmada's worker may wait for a member, given the members of each FederatedHPA. */
function countHoldUps(placements: MemberState[][]): number {
  const silent = placements.map((own) => own.filter((state) => state === 'Silent').length);
  // The FederatedHPA that it is working on may be queued again, ahead of the canary.
  const secondTurn = Math.max(0, ...silent);
  // It skips a member that is not Ready, but may still be waiting on a request from before.
  return sumOf(silent, Number) + secondTurn + Number(placements.flat().includes('NotReady'));
}

export interface StandingBackOptions {
  canary: Canary;
  /** The members of each FederatedHPA. */
  tryMembers: () => Promise<MemberState[][]>;
  clock: Clock;
  log: Log;
  signal: AbortSignal;
}

export class StandingBack {
  isActive = true;
  private wasSeenOn = false;
  /** What the last check found, which is logged only when it changes. */
  private found: 'on' | 'off' | 'unknown' | undefined;
  private readonly options: StandingBackOptions;

  constructor(options: StandingBackOptions) {
    this.options = options;
  }

  /** If the check fails, the last result stays in force. */
  async check(): Promise<void> {
    const { canary, log } = this.options;
    const isOn = await catchFailure(this.isKarmadasAutoscalerOn());
    const { found: earlier } = this;
    if (isOn instanceof Failure) {
      if (isForbidden(isOn)) throw isOn;
      this.found = 'unknown';
      if (earlier === 'unknown') return;
      const stance = this.isActive ? 'standing back' : 'going on';
      log('warning', `${stance}, but cannot tell if Karmada's autoscaler is on: ${isOn.message}`);
      return;
    }
    this.found = isOn ? 'on' : 'off';
    this.isActive = isOn;
    if (!isOn && earlier !== 'off') log('info', "Karmada's own autoscaler is off");
    // A silent canary stays, and so keeps its place in the queue of an autoscaler that is only slow.
    if (!isOn) return;
    this.wasSeenOn = true;
    if (earlier !== 'on') {
      log('warning', `standing back, because Karmada's own autoscaler is on; ${HOW_TO_TURN_OFF}`);
    }
    await canary.remove();
  }

  private async isKarmadasAutoscalerOn(): Promise<boolean> {
    const { tryMembers, log } = this.options;
    if (!this.isActive) return this.isAnsweredWithin(0);
    if (await this.isAnsweredWithin(silenceThatMeansOff(this.wasSeenOn, 0))) return true;

    const holdUps = countHoldUps(await tryMembers());
    const wait = silenceThatMeansOff(this.wasSeenOn, holdUps);
    if (holdUps > 0) {
      const cause = `it may wait on ${count(holdUps, 'request')} to unreachable members`;
      log('info', `giving Karmada's autoscaler ${formatDuration(wait)} to answer: ${cause}`);
    }
    return this.isAnsweredWithin(wait);
  }

  /** The time counts from the canary's creation. */
  private async isAnsweredWithin(wait: number): Promise<boolean> {
    const { canary, clock, signal } = this.options;
    for (;;) {
      const silence = await canary.silence(signal);
      if (silence === undefined) return true;
      if (silence >= wait) return false;
      await clock.sleep(silence < USUAL_WAIT ? QUICK_POLL : SLOW_POLL, signal);
    }
  }
}
