// What is free on each node of a member, as Karmada's estimator counts it.
import type { Failure } from '../../base/errors.ts';
import { keepsOut, type Taint } from '../../karmada/api/cluster.ts';
import type { Labels } from '../../kube/labels.ts';
import { amountOf } from '../estimate/capacity.ts';
import type { Node, Pod } from './schemas.ts';

export interface FreeNode {
  name: string;
  labels: Labels;
  /** Only those that keep pods out. */
  taints: Taint[];
  /** Millicores or whole units. `pods` is the free slots. */
  free: Amounts;
  allocatable: Amounts;
}

export interface MemberNodes {
  nodes: FreeNode[];
  /** Why they may have less room than they seem to. */
  uncertainty?: string;
}

/** By member. A failure is a member that could not be read. */
export type FleetNodes = ReadonlyMap<string, MemberNodes | Failure>;

type Amounts = Map<string, number>;

/** What the pods on each node have asked for. */
export type UseByNode = Map<string, Amounts>;

const CORDONED: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

function amountsOf(quantities: Record<string, string> = {}): [string, number][] {
  return Object.entries(quantities).map(([name, text]) => [name, Number(amountOf(name, text))]);
}

export function takesRoom({ spec, status }: Pod): boolean {
  return Boolean(spec?.nodeName) && status?.phase !== 'Succeeded' && status?.phase !== 'Failed';
}

/** Unlike Kubernetes, Karmada counts a sidecar as any other init container. */
function requestsOf({ spec = {} }: Pod): Amounts {
  const used = new Map<string, number>();
  const combine = (quantities: Record<string, string> | undefined, by: typeof Math.max) => {
    for (const [name, amount] of amountsOf(quantities)) {
      used.set(name, by(used.get(name) ?? 0, amount));
    }
  };
  const add = (a: number, b: number) => a + b;
  for (const { resources } of spec.containers ?? []) combine(resources?.requests, add);
  for (const { resources } of spec.initContainers ?? []) combine(resources?.requests, Math.max);
  combine(spec.overhead, add);
  return used.set('pods', 1);
}

export function addUse(uses: UseByNode, pod: Pod): void {
  const node = pod.spec?.nodeName ?? '';
  const total = uses.get(node) ?? new Map<string, number>();
  for (const [name, amount] of requestsOf(pod)) total.set(name, (total.get(name) ?? 0) + amount);
  uses.set(node, total);
}

export function freeNodeOf({ metadata, spec = {}, status }: Node, uses: UseByNode): FreeNode {
  const taints = (spec.taints ?? []).filter(keepsOut);
  const used = uses.get(metadata.name);
  const allocatable = amountsOf(status?.allocatable);
  const free = allocatable.map(
    ([name, amount]) => [name, Math.max(amount - (used?.get(name) ?? 0), 0)] as const,
  );
  return {
    name: metadata.name,
    labels: metadata.labels ?? {},
    taints: spec.unschedulable ? [...taints, CORDONED] : taints,
    free: new Map(free),
    allocatable: new Map(allocatable),
  };
}

export const emptied = (node: FreeNode): FreeNode => ({ ...node, free: node.allocatable });
