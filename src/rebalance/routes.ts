// The two ways to ask for a fresh scheduling.
import type { Warn } from '../base/errors.ts';
import { listAt, textAt } from '../base/json.ts';
import {
  describeWorkload,
  describeWorkloadOf,
  resourceOf,
  workloadOf,
  type Binding,
} from '../karmada/api/binding.ts';
import { REBALANCERS } from '../karmada/api/resources.ts';
import type { Client, WriteOptions } from '../kube/api/client.ts';
import { isForbidden } from '../kube/api/errors.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Marked } from './journal.ts';

export interface TriggerWrite extends WriteOptions {
  triggeredAt: string;
  annotations?: Record<string, string>;
}

export interface Route {
  /** Gives the object that was written. */
  write(binding: Binding, write: TriggerWrite): Promise<Marked>;
  /** The objects on which an earlier run may have left its mark, each with its binding. */
  records(bindings: Binding[]): Promise<(Marked & { binding: Binding })[]>;
}

// As long as an interrupted run can be resumed.
const REBALANCER_TTL_SECONDS = 24 * 3600;

export function viaPatch(client: Client): Route {
  return {
    async write(binding, { triggeredAt, annotations, ...options }) {
      const resource = resourceOf(binding);
      const changes = { metadata: { annotations }, spec: { rescheduleTriggeredAt: triggeredAt } };
      return { resource, object: await client.patch(resource, binding, changes, options) };
    },
    async records(bindings) {
      return bindings.map((binding) => ({
        resource: resourceOf(binding),
        object: binding,
        binding,
      }));
    },
  };
}

/** Karmada copies the rebalancer's creation time to the binding, with no guard against a change. */
export function viaRebalancer(client: Client, warn: Warn): Route {
  return {
    async write(binding, { annotations, dryRun, signal }) {
      const rebalancer = {
        metadata: { generateName: 'kubectl-karmada-', annotations },
        spec: { workloads: [workloadOf(binding)], ttlSecondsAfterFinished: REBALANCER_TTL_SECONDS },
      };
      const object = await client.create(REBALANCERS, rebalancer, { dryRun, signal });
      return { resource: REBALANCERS, object };
    },
    async records(bindings) {
      const rebalancers = await client.list(REBALANCERS).catch((error: unknown) => {
        if (!isForbidden(error)) throw error;
        warn('you may not list workloadrebalancers, so an interrupted run cannot be recognised');
        return [];
      });
      const byWorkload = new Map(bindings.map((each) => [describeWorkloadOf(each), each]));
      return rebalancers.flatMap((object) => {
        const binding = byWorkload.get(workloadIn(object));
        return binding ? [{ resource: REBALANCERS, object, binding }] : [];
      });
    },
  };
}

function workloadIn(rebalancer: KubeObject): string {
  const [workload] = listAt(rebalancer, 'spec', 'workloads');
  const field = (name: string) => textAt(workload, name) ?? '';
  return describeWorkload({
    kind: field('kind'),
    namespace: field('namespace'),
    name: field('name'),
  });
}
