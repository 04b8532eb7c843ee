// What is free on each node of a member, as Karmada's estimator counts it.
import type { Failure } from '../../base/errors.ts';
import type { Taint } from '../../karmada/api/cluster.ts';
import type { Labels } from '../../kube/labels.ts';
import { amountOf } from '../estimate/capacity.ts';
import type { Node, Pod } from './schemas.ts';

export interface FreeNode {
  name: string;
  labels: Labels;
  /** Only those that keep pods out. */
  taints: Taint[];
  /** Millicores or whole units. `pods` is the free slots. */
  free: Map<string, number>;
  allocatable: Map<string, number>;
}

export interface MemberNodes {
  nodes: FreeNode[];
  /** Why they may have less room than they seem to. */
  doubt?: string;
}

/** By member. A failure is a member that could not be read. */
export type FleetNodes = ReadonlyMap<string, MemberNodes | Failure>;

export interface PodUse {
  node: string;
  amounts: [resource: string, amount: number][];
}

const CORDONED: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

function amountsOf(quantities: Record<string, string> = {}): PodUse['amounts'] {
  return Object.entries(quantities).map(([name, text]) => [name, Number(amountOf(name, text))]);
}

export function takesRoom({ spec, status }: Pod): boolean {
  return Boolean(spec?.nodeName) && status?.phase !== 'Succeeded' && status?.phase !== 'Failed';
}

/** Unlike Kubernetes, Karmada counts a sidecar as any other init container. */
export function useOf({ spec = {} }: Pod): PodUse {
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
  used.set('pods', 1);
  return { node: spec.nodeName ?? '', amounts: [...used] };
}

function emptyNode({ metadata, spec = {}, status }: Node): FreeNode {
  const taints = (spec.taints ?? []).filter(
    ({ effect }) => effect === 'NoSchedule' || effect === 'NoExecute',
  );
  const allocatable = new Map(amountsOf(status?.allocatable));
  return {
    name: metadata.name,
    labels: metadata.labels ?? {},
    taints: spec.unschedulable ? [...taints, CORDONED] : taints,
    free: new Map(allocatable),
    allocatable,
  };
}

export function freeNodesOf(nodes: readonly Node[], uses: readonly PodUse[]): FreeNode[] {
  const byName = new Map(nodes.map((node) => [node.metadata.name, emptyNode(node)]));
  for (const { node, amounts } of uses) {
    const free = byName.get(node)?.free;
    for (const [name, amount] of amounts) {
      free?.set(name, Math.max((free.get(name) ?? 0) - amount, 0));
    }
  }
  return [...byName.values()];
}
