// How older releases count a cluster's room from its resource models.
import { sumOf } from '../../base/collections.ts';
import {
  estimateByGrades,
  estimateWithin,
  type Capacity,
  type Estimate,
  type ResourceRequest,
} from './capacity.ts';

export function estimateByPosition(
  { free, freePods, gradesByPosition: grades }: Capacity,
  request: ResourceRequest | undefined,
): Estimate {
  const pods = Math.max(freePods, 0);
  const bySummary = estimateWithin(free, pods, request ?? []);
  if (!request || !grades || pods === 0) return bySummary;

  if (request.length === 0) {
    // Each node counts as the largest 64-bit number, and two of those add up to -2.
    const nodes = sumOf(grades, (grade) => grade.nodes);
    if (nodes % 2 === 1) return bySummary;
    const explanation = nodes > 0 ? 'with no requests, the count overflows' : undefined;
    return { replicas: 0 - nodes, limit: 'nodes', isModelled: true, explanation };
  }

  const modelled = request.filter(({ resource }) =>
    grades.some(({ offers }) => offers.has(resource)),
  );
  if (modelled.length < request.length) {
    const tooLarge = modelled.find(({ resource, amount }) =>
      grades.every(({ offers }) => (offers.get(resource) ?? 0) < amount),
    )?.resource;
    if (tooLarge === undefined || bySummary.replicas === 0) return bySummary;
    return { replicas: 0, limit: tooLarge, isModelled: true, isByChance: true };
  }

  return estimateByGrades(grades, request, { freePods: pods, podsPerNode: Infinity });
}
