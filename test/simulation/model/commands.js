// Our commands, as generators over the product's pure functions. Each `yield` lets a second pass.
import { evictOperation } from '../../../src/failover/operations/evict.ts';
import { releaseOperation } from '../../../src/failover/operations/release.ts';
import { restoreOperation } from '../../../src/failover/operations/restore.ts';
import { undoOperation } from '../../../src/failover/operations/undo.ts';
import { checkPlan, runOf } from '../../../src/moves/check/check.ts';
import { changesPlacement, isRunnable, worseThanConfirmed } from '../../../src/moves/move.ts';
import { NO_CONSENT } from '../../../src/moves/plan.ts';
import { Refusal } from '../../../src/moves/refusals.ts';
import { surgeOf } from '../../../src/moves/surge/record.ts';
import {
  isSchedulerBusy,
  nextTriggerStep,
  outcomeOf,
  PATIENCE_WITH_SCHEDULER,
  SCHEDULER_BUSY,
} from '../../../src/moves/trigger.ts';
import { rebalanceOperation } from '../../../src/rebalance/action.ts';
import { Client } from './client.js';
import { SECOND } from './member.js';
import { MEMBERS } from './world.js';

export const TIMEOUT = 40 * SECOND;

const OPERATIONS = {
  rebalance: (consent) => rebalanceOperation({ consent, isSurge: false, timeout: TIMEOUT }),
  surge: (consent) => rebalanceOperation({ consent, isSurge: true, timeout: TIMEOUT }),
  evict: (consent, cluster) => evictOperation({ clusters: [cluster], overrides: {}, consent }),
  restore: (consent, cluster) =>
    restoreOperation({ cluster, consent, uncordons: false, timeout: TIMEOUT }),
  undo: (consent, cluster) => undoOperation(cluster, consent, TIMEOUT),
  release: (consent, cluster) => releaseOperation(cluster, consent),
};

/** A plain rebalance is one trigger, and a wait for the answer. */
function plainSteps(plan, { objection }) {
  let triggered;
  return ({ binding, now }) => {
    if (triggered && binding.spec.rescheduleTriggeredAt === triggered.at) {
      return outcomeOf(triggered, binding) ? { kind: 'done' } : SCHEDULER_BUSY;
    }
    const step = nextTriggerStep(binding, now);
    if (step.kind !== 'write') return step.kind === 'wait' ? step : { kind: 'done' };
    const failure = surgeOf(binding)
      ? new Refusal('MoveOpen', 'another run moves it')
      : objection({ ...plan.observation, binding });
    if (failure) return { kind: 'refuse', failure };
    triggered = { binding, at: step.triggeredAt };
    const changes = { spec: { rescheduleTriggeredAt: triggered.at } };
    return { kind: 'write', target: binding, changes, summary: 'triggering', dips: true };
  };
}

/** Without a `workload` it is a run with --all, in one wave. It is killed after `killAfter` writes. */
export class Command {
  /** By workload: done, skipped, timed out, or the reason for which it failed. */
  results = {};
  wasKilled = false;

  constructor(world, { verb, cluster, workload, killAfter = Infinity }, settings) {
    const name = [verb, workload ?? '--all', cluster ?? []].flat().join(' ');
    Object.assign(this, { world, verb, workload, killAfter, rules: settings.rules });
    this.client = new Client(world, name, settings);
    this.operation = OPERATIONS[verb]({ ...NO_CONSENT, isBulk: !workload }, cluster);
  }

  *run() {
    const { world, operation, client, workload } = this;
    const { concerns = () => true, consent, worksNeeded } = operation;
    const chosen = workload ? [world.bindingOf(workload)] : world.workloads;
    const plans = chosen
      .map((binding) => client.observe(binding, worksNeeded))
      .filter((observation) => workload || concerns(observation))
      .map((observation) => operation.plan(observation))
      .map((plan) => ({ ...plan, observation: client.withDetails(plan.observation, MEMBERS) }));
    const checked = plans.map((plan) => checkPlan(plan, runOf(plans, consent), this.rules));
    const confirmed = checked.filter(isRunnable);
    for (const plan of checked.filter((each) => !isRunnable(each))) {
      this.end(plan, plan.refusal ?? { reason: `skipped ${plan.skipped.kind}` });
    }
    let moves = confirmed.map((plan) => this.carryOut(plan, runOf(confirmed, consent)));
    while (moves.length > 0 && !this.wasKilled) {
      yield;
      moves = moves.filter((move) => !this.wasKilled && !move.next().done);
    }
  }

  *carryOut(plan, run) {
    const { world, operation, client, verb } = this;
    const objection = (observation) => {
      const current = checkPlan(operation.plan(observation, plan), run, this.rules);
      const reason = worseThanConfirmed(plan, current);
      return reason === undefined ? undefined : new Refusal('left out', reason);
    };
    const context = { objection, onNote: () => {}, mayWriteStatus: true };
    const isPlain = plan.kind === 'rebalance' && !plan.isSurge;
    const stepFor = isPlain ? plainSteps(plan, context) : operation.steps(plan, context);
    const mayGoBack = plan.isSurge || plan.kind === 'restore' || surgeOf(plan.binding);
    const limit = mayGoBack ? 2 * TIMEOUT + 60 * SECOND : TIMEOUT;
    const began = world.now;
    let waitingFor;
    while (world.now - began < limit) {
      const step = stepFor(this.observeAgain(plan));
      const binding = world.server.get(plan.binding);
      if (step.kind === 'refuse') return this.end(plan, step.failure);
      if (step.kind === 'done') {
        const hasMoved = ['evict', 'surge', 'restore'].includes(verb) && changesPlacement(plan);
        if (hasMoved && !plan.isResumed && !surgeOf(binding)) {
          world.witness.succeeded(binding, verb);
        }
        return this.end(plan, { reason: 'done' });
      }
      const isPatient = world.now - began < PATIENCE_WITH_SCHEDULER;
      if (step.kind === 'wait' || (step.relocates && isSchedulerBusy(binding) && isPatient)) {
        waitingFor = step.reason;
        yield;
        continue;
      }
      // The world may move on between a read and its write.
      if (world.random.chance(0.2)) yield;
      if (client.send(step) && client.writes === this.killAfter) return this.die();
    }
    return this.end(plan, { reason: 'timed out', message: waitingFor });
  }

  /** The details, and the list of dependencies, stay as they were when it planned. */
  observeAgain({ binding, observation: planned }) {
    const { operation, client, world } = this;
    const { now, clusterState, binding: current } = client.observe(binding);
    const dependencies = planned.dependencies.map((each) => world.server.get(each));
    const known = { ...planned, binding: current, dependencies, clusterState, now };
    return client.withWorks(known, operation.worksNeeded?.(current) ?? []);
  }

  die() {
    this.wasKilled = true;
    this.world.log(`${this.client.name} is killed`);
    this.world.witness.reached.add(`${this.verb} killed`);
  }

  end({ binding }, { reason = 'failed', message = '' }) {
    const { name } = binding.spec.resource;
    this.results[name] = reason;
    this.world.log(`${this.client.name}, ${name}: => ${reason} ${message}`);
    this.world.witness.reached.add(`${this.verb} ${reason}`).add(reason);
  }
}
