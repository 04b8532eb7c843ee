// Karmada's scheduler estimator: how many more replicas a member's nodes take, and why no more.
import { groupBy, sumOf } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import { count, listed } from '../../base/text.ts';
import type { NodeClaim, ReplicaRequirements } from '../../karmada/api/binding-schema.ts';
import { describeTaint } from '../../karmada/api/cluster.ts';
import { describeRequirement, describeSelector, requirementsOf } from '../../kube/labels.ts';
import {
  countedPartOf,
  estimateWithin,
  resourceRequestOf,
  type Estimate,
  type ResourceRequest,
} from '../estimate/capacity.ts';
import { asQuantity } from '../estimate/shortage.ts';
import { byAffinity, bySelector, untolerated } from './eligibility.ts';
import { emptied, type FleetNodes, type FreeNode, type MemberNodes } from './member-nodes.ts';

const noRoom = (explanation: string): Estimate => ({
  replicas: 0,
  limit: 'nodes',
  isByNodes: true,
  explanation,
});

function describeAffinity({ hardNodeAffinity }: NodeClaim): string {
  const terms = (hardNodeAffinity?.nodeSelectorTerms ?? []).map(
    ({ matchExpressions = [], matchFields = [] }) =>
      [...matchExpressions, ...matchFields].map(describeRequirement).join(','),
  );
  return terms.filter(Boolean).join(' or ') || 'an empty node affinity';
}

/** The nodes that the claim admits, or else why there are none. */
function eligibleNodes(nodes: FreeNode[], claim: NodeClaim): FreeNode[] | string {
  if (nodes.length === 0) return 'it has no nodes';
  const selector = describeSelector(requirementsOf({ matchLabels: claim.nodeSelector }));
  const selected = bySelector(nodes, claim);
  if (selected.length === 0) return `no node matches ${selector}`;
  const matching = byAffinity(selected, claim);
  if (matching.length === 0) {
    return `no node matches ${selector ? `both ${selector} and ` : ''}${describeAffinity(claim)}`;
  }
  const eligible = matching.filter((node) => untolerated(node, claim).length === 0);
  if (eligible.length > 0) return eligible;
  const taints = new Set(matching.flatMap((node) => untolerated(node, claim).map(describeTaint)));
  return `no node tolerates it, as it has no toleration for ${listed([...taints])}`;
}

const cores = (millicores: number) => String(millicores / 1000);

function describeFree(resource: string, amount: number): string {
  if (resource !== 'cpu') return `${asQuantity(resource, amount)} of ${resource} is free`;
  return `${cores(amount)} ${amount === 1000 ? 'core is' : 'cores are'} free`;
}

function describeShortage(nodes: FreeNode[], request: ResourceRequest): string {
  const freeOn = ({ free }: FreeNode, resource: string) => free.get(resource) ?? 0;
  for (const { resource, amount } of request) {
    if (nodes.some((node) => freeOn(node, resource) >= amount)) continue;
    const total = sumOf(nodes, (node) => freeOn(node, resource));
    if (total === 0) return `no node has any ${resource} free`;
    const needed =
      resource === 'cpu' ? cores(Number(amount)) : asQuantity(resource, Number(amount));
    return `${describeFree(resource, total)}, but no node has ${needed}`;
  }
  if (nodes.every((node) => freeOn(node, 'pods') === 0)) return 'no node has a free pod slot';
  const needs = [...request.map(({ resource }) => resource), 'a pod slot'];
  return `no one node has enough of ${listed(needs)}`;
}

function countRoom(nodes: FreeNode[], requirements: ReplicaRequirements): Estimate {
  const eligible = eligibleNodes(nodes, requirements.nodeClaim ?? {});
  if (typeof eligible === 'string') return noRoom(eligible);
  const request = countedPartOf(resourceRequestOf(requirements.resourceRequest));
  const perNode = eligible.map(({ free }) => estimateWithin(free, free.get('pods') ?? 0, request));
  const replicas = sumOf(perNode, (each) => each.replicas);
  const [commonest] = [...groupBy(perNode, ({ limit }) => limit).values()].sort(
    (a, b) => b.length - a.length,
  );
  const notes = [
    eligible.length < nodes.length &&
      `it may run on ${eligible.length} of ${count(nodes.length, 'node')}`,
    replicas === 0 && describeShortage(eligible, request),
  ];
  const explanation = notes.filter(Boolean).join(', where ') || undefined;
  return { replicas, limit: commonest?.[0].limit, isByNodes: true, explanation };
}

// Thousands of workloads ask for the same few things, of a thousand nodes.
const counted = new WeakMap<MemberNodes, Map<string, Estimate>>();

/** A failure where the member's nodes are not known, which is not the same as having none. */
export function roomOnNodes(
  fleetNodes: FleetNodes | undefined,
  member: string,
  requirements: ReplicaRequirements = {},
  { asIfEmpty = false } = {},
): Estimate | Failure {
  const known = fleetNodes?.get(member) ?? new Failure('they have not been read');
  if (known instanceof Failure) {
    return new Failure(`the nodes of ${member} are not known: ${known.message}`);
  }
  const estimates = counted.get(known) ?? new Map<string, Estimate>();
  counted.set(known, estimates);
  const key = JSON.stringify([requirements, asIfEmpty]);
  const estimate =
    estimates.get(key) ??
    countRoom(asIfEmpty ? known.nodes.map(emptied) : known.nodes, requirements);
  estimates.set(key, estimate);
  if (known.uncertainty === undefined || estimate.replicas === 0) return estimate;
  return {
    ...estimate,
    uncertainty: `the nodes of ${member} may have less room: ${known.uncertainty}`,
  };
}
