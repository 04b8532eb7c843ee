// Which nodes a replica's claim admits. Conditions play no part, only labels and taints.
import type { NodeClaim, NodeSelectorTerm } from '../../karmada/api/binding-schema.ts';
import type { Taint } from '../../karmada/api/cluster.ts';
import { tolerates } from '../../karmada/api/placement.ts';
import {
  isLabelValue,
  matches,
  requirementsOf,
  satisfies,
  selectorProblem,
  type SelectorRequirement,
} from '../../kube/labels.ts';
import type { FreeNode } from './member-nodes.ts';

type NodeTest = (node: FreeNode) => boolean;

const NO_NODE: NodeTest = () => false;
const INTEGER = /^[-+]?\d+$/;

function labelTest(requirement: SelectorRequirement): NodeTest {
  const { key, operator, values = [] } = requirement;
  if (operator !== 'Gt' && operator !== 'Lt') {
    if (selectorProblem({ matchExpressions: [requirement] })) return NO_NODE;
    return ({ labels }) => satisfies(labels, requirement);
  }
  const [bound = ''] = values;
  if (values.length !== 1 || !INTEGER.test(bound) || !isLabelValue(bound)) return NO_NODE;
  return ({ labels }) => {
    const value = labels[key] ?? '';
    if (!INTEGER.test(value)) return false;
    return operator === 'Gt' ? BigInt(value) > BigInt(bound) : BigInt(value) < BigInt(bound);
  };
}

/** A node has one field to select by, and any other is empty. */
function fieldTest({ key, operator, values = [] }: SelectorRequirement): NodeTest {
  if (values.length !== 1 || (operator !== 'In' && operator !== 'NotIn')) return NO_NODE;
  return ({ name }) => values.includes(key === 'metadata.name' ? name : '') === (operator === 'In');
}

function termTest({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm): NodeTest {
  const tests = [...matchExpressions.map(labelTest), ...matchFields.map(fieldTest)];
  return (node) => tests.length > 0 && tests.every((test) => test(node));
}

export function bySelector(nodes: FreeNode[], { nodeSelector }: NodeClaim): FreeNode[] {
  const selector = requirementsOf({ matchLabels: nodeSelector });
  return nodes.filter(({ labels }) => matches(labels, selector));
}

export function byAffinity(nodes: FreeNode[], { hardNodeAffinity }: NodeClaim): FreeNode[] {
  if (!hardNodeAffinity) return nodes;
  const terms = (hardNodeAffinity.nodeSelectorTerms ?? []).map(termTest);
  return nodes.filter((node) => terms.some((holds) => holds(node)));
}

export function untolerated({ taints }: FreeNode, { tolerations = [] }: NodeClaim): Taint[] {
  return taints.filter((taint) => !tolerations.some((each) => tolerates(each, taint)));
}
