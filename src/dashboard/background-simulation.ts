// Simulates a cluster's failure in slices, so that the screen stays responsive.
import { yieldToEventLoop, type Clock } from '../base/clock.ts';
import { Simulator, type Simulation } from '../failover/plan/simulate.ts';
import type { Binding } from '../karmada/api/binding.ts';
import type { Observation } from '../moves/observation.ts';
import type { ClusterState } from '../scheduler/cluster-state.ts';

const BINDINGS_AT_A_TIME = 10;
// A simulation of a large fleet is slow, so it does not follow every change.
const LIFETIME = 10_000;

/** The failure of the cluster that was last asked about, worked out in the background. */
export class BackgroundSimulation {
  private readonly clock: Clock;
  private readonly signal: AbortSignal;
  private current: { cluster: string; staleAt: number; result?: Simulation | Error } | undefined;

  constructor(clock: Clock, signal: AbortSignal) {
    this.clock = clock;
    this.signal = signal;
  }

  /** Undefined until the first result is there. */
  ifFails(
    cluster: string,
    bindings: Binding[],
    observe: (binding: Binding) => Observation,
    clusterState: ClusterState,
  ): Simulation | Error | undefined {
    const known = this.current?.cluster === cluster ? this.current : undefined;
    if (known && this.clock.now() < known.staleAt) return known.result;
    const job = { cluster, staleAt: Infinity, result: known?.result };
    this.current = job;
    const simulate = async () => {
      const simulator = new Simulator([cluster], clusterState);
      for (let first = 0; first < bindings.length; first += BINDINGS_AT_A_TIME) {
        await yieldToEventLoop(this.signal);
        if (this.current !== job) return undefined;
        simulator.add(bindings.slice(first, first + BINDINGS_AT_A_TIME).map(observe));
      }
      return simulator.result();
    };
    const finish = (result: Simulation | Error | undefined) =>
      Object.assign(job, { result, staleAt: this.clock.now() + LIFETIME });
    simulate().then(finish, finish);
    return job.result;
  }
}
