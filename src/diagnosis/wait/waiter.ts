// Looks at some workloads, again and again, and says of each whether the wait is over.
import pLimit from 'p-limit';
import type { Warn } from '../../base/errors.ts';
import { describeWorkload, type Workload } from '../../karmada/api/binding.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { Unreachable } from '../../kube/api/errors.ts';
import { namedWorkloads } from '../../propagation/state/select.ts';
import { qualifiedPlural } from '../../kube/objects.ts';
import type { WorkloadStatus } from '../diagnose.ts';
import type { Subjects } from '../subjects.ts';
import type { FleetStatus, StatusReader } from '../fleet-status.ts';
import { askMember } from './arrival.ts';
import { remainsOf } from './deletion.ts';
import {
  Durations,
  mayBePreempted,
  obstaclesTo,
  confirmationTimeOf,
  LONG_CONFIRMATION,
  type Goal,
} from './progress.ts';

const REQUESTS_AT_ONCE = 16;
/** Where members cannot be asked, Karmada gets this long to show that something is still on its way. */
const QUIET_PERIOD = 5000;

export interface WaitState {
  workload: Workload;
  status?: WorkloadStatus;
  /** Absent once it has arrived. */
  waitsFor?: string;
  /** Set if it will not get there. */
  isStuck?: boolean;
}

export interface WaitRound {
  waitStates: WaitState[];
  fleetStatus?: FleetStatus;
}

export interface WaiterOptions {
  fleet: LiveFleet;
  statusReader: StatusReader;
  goal: Goal;
  warn: Warn;
}

export class Waiter {
  private readonly options: WaiterOptions;
  private readonly durations = new Durations();
  private readonly limit = pLimit(REQUESTS_AT_ONCE);
  /** By workload and cluster, the versions of its Work and its binding that a member has confirmed. */
  private readonly confirmed = new Set<string>();
  /** What could be read the last time. */
  private view: string | undefined;

  constructor(options: WaiterOptions) {
    this.options = options;
  }

  /** What is named need not exist any more. What is chosen in bulk is what still does. */
  async workloadsAmong(subjects: Subjects): Promise<Workload[]> {
    if ('objects' in subjects) return subjects.objects;
    if (subjects.named.length > 0) return namedWorkloads(subjects);
    return (await this.options.statusReader.read(subjects)).statuses.map(
      ({ workload }) => workload,
    );
  }

  async lookForDeletion(workloads: readonly Workload[], signal: AbortSignal): Promise<WaitRound> {
    const waitStates = await this.limit.map(workloads, async (workload) => {
      const key = describeWorkload(workload);
      const waitsFor = this.confirmed.has(key)
        ? undefined
        : await remainsOf(workload, { ...this.options, signal });
      if (waitsFor === undefined) this.confirmed.add(key);
      return { workload, waitsFor };
    });
    return { waitStates };
  }

  async look(subjects: Subjects, signal: AbortSignal): Promise<WaitRound> {
    try {
      const fleetStatus = await this.options.statusReader.read(subjects);
      this.requireSameView(fleetStatus);
      const waitStates = await Promise.all(
        fleetStatus.statuses.map((each) => this.standingOf(each, fleetStatus, signal)),
      );
      return { waitStates, fleetStatus };
    } finally {
      this.durations.endRound();
    }
  }

  /** A server that is starting can refuse a list, or lack an object, for a moment. */
  private requireSameView({ missing, reader, statuses }: FleetStatus): void {
    const unreadable = reader.allGaps().map(({ resource }) => qualifiedPlural(resource));
    const view = `${unreadable.sort().join()} ${reader.state.clusters.size > 0}`;
    const isFirst = this.view === undefined;
    this.view ??= view;
    const isDoubtful =
      view !== this.view || (!isFirst && (missing.length > 0 || statuses.length === 0));
    if (isDoubtful && this.lasted('another view') < LONG_CONFIRMATION) {
      throw new Unreachable('the server no longer returns objects that it returned earlier');
    }
    this.view = view;
  }

  private lasted(key: string): number {
    return this.durations.of(key, this.options.fleet.clock.monotonic());
  }

  private async standingOf(
    status: WorkloadStatus,
    fleetStatus: FleetStatus,
    signal: AbortSignal,
  ): Promise<WaitState> {
    const { workload, facts } = status;
    const obstacles = obstaclesTo(this.options.goal, status);
    // Its time starts once the links before it have caught up.
    const stuck = obstacles.filter((each) => {
      const patience = confirmationTimeOf(each, obstacles);
      const key = `${facts.id} ${each.reason} ${each.cluster}`;
      return patience < Infinity && this.lasted(key) >= patience;
    });
    const [obstacle] = [...stuck, ...obstacles];
    if (obstacle) {
      return { workload, status, waitsFor: obstacle.message, isStuck: stuck.length > 0 };
    }
    if (
      mayBePreempted(status, fleetStatus.context) &&
      this.lasted(`${facts.id} preemption`) < LONG_CONFIRMATION
    ) {
      return { workload, status, waitsFor: 'another policy may preempt it' };
    }
    return { workload, status, waitsFor: await this.unconfirmed(status, fleetStatus, signal) };
  }

  /** The control plane has nothing against it, so the members are asked. */
  private async unconfirmed(
    status: WorkloadStatus,
    { context }: FleetStatus,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { fleet, goal, warn } = this.options;
    const { id, binding } = status.facts;
    const targets = status.clusters.filter(({ isLeaving }) => !isLeaving);
    const reasons = targets.map(async (cluster) => {
      const key = `${id} ${cluster.name} ${binding?.metadata.generation} ${cluster.work?.source?.metadata.generation}`;
      if (this.confirmed.has(key)) return undefined;
      const isPullMode = context.pullModeClusters.has(cluster.name);
      const arrival = await this.limit(() =>
        askMember(fleet, status, cluster, { needsReport: goal === 'ready', isPullMode, signal }),
      );
      if (arrival.kind === 'pending') return arrival.reason;
      if (arrival.kind === 'arrived') {
        this.confirmed.add(key);
        return undefined;
      }
      const period = arrival.kind === 'altered' ? LONG_CONFIRMATION : QUIET_PERIOD;
      if (this.lasted(`${key} ${arrival.kind}`) < period) {
        return `waiting a few more seconds, since ${arrival.reason}`;
      }
      warn(
        `${describeWorkload(status.workload)} is taken to have arrived, although ${arrival.reason}`,
      );
      return undefined;
    });
    return (await Promise.all(reasons)).find((reason) => reason !== undefined);
  }
}
