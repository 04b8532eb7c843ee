// Karmada's general estimator: how many more replicas a cluster can take.
import { remembered } from '../../base/memo.ts';
import type { Cluster, ResourceModel } from '../../karmada/api/cluster.ts';
import { divideUp, NANOS_PER_MILLI, NANOS_PER_UNIT, parseQuantity } from '../../kube/quantity.ts';
import { isCountedResource } from '../../kube/compute-resources.ts';

/** Millicores or whole units. A bigint only where a float would lose digits. */
export type Amount = number | bigint;

/** What one replica asks for: only the resources with a positive amount. */
export type ResourceRequest = readonly {
  resource: string;
  amount: Amount;
  /** Whether it is counted on a node, beside its pod slots. */
  isCounted: boolean;
}[];

export interface Estimate {
  replicas: number;
  /** The resource that runs out first; absent when the cluster reports no summary. */
  limit?: string;
  /** Whether the count comes from resource models, and not from the summary. */
  isModelled?: boolean;
  /** Whether it comes from the nodes, as an estimator counts them. */
  isByNodes?: boolean;
  /** The limit in words, where its name does not say enough. */
  explanation?: string;
  /** Set where Karmada is as likely to count the summary's room instead. */
  isByChance?: boolean;
  /** Why the real count may be lower. */
  uncertainty?: string;
}

interface Grade {
  nodes: number;
  offers: Map<string, Amount>;
}

export interface Capacity {
  freePods: number;
  free: Map<string, Amount>;
  /** Absent unless the cluster has both models and a count of nodes for them. */
  grades?: Grade[];
  /** The same for releases that pair counts with models by position. Absent without counts. */
  gradesByPosition?: Grade[];
}

const PODS_PER_MODELLED_NODE = 110;

function toAmount(resource: string, nanos: bigint): Amount {
  const amount = divideUp(nanos, resource === 'cpu' ? NANOS_PER_MILLI : NANOS_PER_UNIT);
  return Number.isSafeInteger(Number(amount)) ? Number(amount) : amount;
}

export function amountOf(resource: string, quantity = '0'): Amount {
  return toAmount(resource, parseQuantity(quantity).nanos);
}

function timesItFits(amount: Amount, supply: Amount = 0): number {
  if (supply <= 0) return 0;
  if (typeof supply === 'number' && typeof amount === 'number') return Math.floor(supply / amount);
  return Number(BigInt(supply) / BigInt(amount));
}

const parseRequest = remembered((request: Record<string, string>): ResourceRequest =>
  Object.keys(request)
    .map((resource) => ({
      resource,
      amount: amountOf(resource, request[resource]),
      isCounted: resource !== 'pods' && isCountedResource(resource),
    }))
    .filter(({ amount }) => amount > 0),
);

const NO_REQUESTS = {};

export function resourceRequestOf(request: Record<string, string> = NO_REQUESTS): ResourceRequest {
  return parseRequest(request);
}

export function capacityOf(cluster: Cluster): Capacity | undefined {
  const summary = cluster.status?.resourceSummary;
  if (!summary) return undefined;
  const { allocatable = {}, allocated = {}, allocating = {} } = summary;
  const nanos = (quantity = '0') => parseQuantity(quantity).nanos;
  const free = new Map<string, Amount>();
  for (const [name, total] of Object.entries(allocatable)) {
    free.set(name, toAmount(name, nanos(total) - nanos(allocated[name]) - nanos(allocating[name])));
  }
  const podsIn = ({ pods }: Record<string, string>) => Number(amountOf('pods', pods));
  const freePods = podsIn(allocatable) - podsIn(allocated) - podsIn(allocating);
  return { freePods, free, grades: gradesOf(cluster), gradesByPosition: gradesByPosition(cluster) };
}

/** Each node is taken to offer the minimums of its grade. */
function offersOf({ ranges = [] }: ResourceModel): Grade['offers'] {
  return new Map(ranges.map(({ name, min }) => [name, amountOf(name, min)]));
}

function gradesByPosition({ spec, status }: Cluster): Grade[] | undefined {
  const counts = status?.resourceSummary?.allocatableModelings ?? [];
  if (counts.length === 0) return undefined;
  return (spec?.resourceModels ?? []).map((model, position) => ({
    nodes: counts[position]?.count ?? 0,
    offers: offersOf(model),
  }));
}

function gradesOf({ spec, status }: Cluster): Grade[] | undefined {
  const models = spec?.resourceModels ?? [];
  const counts = status?.resourceSummary?.allocatableModelings ?? [];
  if (models.length === 0 || counts.length === 0) return undefined;
  if (counts.some(({ count = 0 }) => count < 0)) return undefined;
  return counts.flatMap(({ grade = 0, count: nodes = 0 }) => {
    const model = models.findLast((each) => (each.grade ?? 0) === grade);
    return model && nodes > 0 ? [{ nodes, offers: offersOf(model) }] : [];
  });
}

export function estimateWithin(
  supply: Map<string, Amount>,
  pods: number,
  resourceRequest: ResourceRequest,
): Estimate {
  const estimate = { replicas: pods, limit: 'pods' };
  for (const { resource, amount } of resourceRequest) {
    const fits = timesItFits(amount, supply.get(resource));
    if (fits >= estimate.replicas) continue;
    estimate.replicas = fits;
    estimate.limit = resource;
  }
  return estimate;
}

export function countedPartOf(request: ResourceRequest): ResourceRequest {
  const isCounted = (each: ResourceRequest[number]) => each.isCounted;
  return request.every(isCounted) ? request : request.filter(isCounted);
}

/** What the nodes of all grades take, within the cluster's free pod slots. */
export function estimateByGrades(
  grades: Grade[],
  request: ResourceRequest,
  { freePods, podsPerNode }: { freePods: number; podsPerNode: number },
): Estimate {
  let total = 0;
  let limit: string | undefined = 'nodes';
  for (const { nodes, offers } of grades) {
    const perNode = estimateWithin(offers, podsPerNode, request);
    total += nodes * perNode.replicas;
    limit = perNode.limit;
  }
  if (total > freePods) return { replicas: freePods, limit: 'pods' };
  return { replicas: total, limit, isModelled: true };
}

/** The request is absent for a binding without replica requirements, which only pod slots limit. */
export function estimateReplicas(
  capacity: Capacity,
  resourceRequest: ResourceRequest | undefined,
): Estimate {
  const { free, grades } = capacity;
  const pods = Math.max(capacity.freePods, 0);
  if (!resourceRequest || !grades) return estimateWithin(free, pods, resourceRequest ?? []);
  const slots = { freePods: pods, podsPerNode: PODS_PER_MODELLED_NODE };
  return estimateByGrades(grades, countedPartOf(resourceRequest), slots);
}
