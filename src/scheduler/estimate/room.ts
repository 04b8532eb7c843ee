// A cluster's room as the scheduler sees it: by its summary or models, and by its estimator.
import { Failure } from '../../base/errors.ts';
import { Memo } from '../../base/memo.ts';
import type { Member } from '../members.ts';
import { roomOnNodes } from '../nodes/node-room.ts';
import type { ScheduleRequest } from '../request.ts';
import { estimateReplicas, type Capacity, type Estimate } from './capacity.ts';
import { estimateByPosition } from './positional-models.ts';

const UNLIMITED = 2 ** 31 - 1;

/** Counting by resource models is slow, and many workloads ask for the same. */
const MODELLED_ESTIMATES = new Memo<Capacity, Estimate>();

function bySummary({ capacity }: Member, request: ScheduleRequest): Estimate {
  const { release, resourceRequest, resourceKey } = request;
  if (!capacity) return { replicas: 0 };
  if (release.pairsModelsByPosition) return estimateByPosition(capacity, resourceRequest);
  const estimate = () => estimateReplicas(capacity, resourceRequest);
  return capacity.grades ? MODELLED_ESTIMATES.get(capacity, resourceKey, estimate) : estimate();
}

/** The scheduler does not estimate for a binding without replicas. */
function isEstimated({ binding, release, replicas }: ScheduleRequest): boolean {
  const hasComponents = !release.needsReplicasToBeWorkload && binding.spec.components?.length;
  return replicas > 0 || Boolean(hasComponents);
}

/** The same for requests that find the same room. Undefined where more than their resources counts. */
export function roomKey(request: ScheduleRequest): string | undefined {
  if (request.model.hasEstimators || !isEstimated(request)) return undefined;
  return `${request.release.minor} ${request.resourceKey}`;
}

/**
 * An estimator can only lower it. Where the nodes are not known, the summary stands, in doubt.
 * What this reads of a request goes in `roomKey`.
 */
export function maxAvailableReplicas(member: Member, request: ScheduleRequest): Estimate {
  const { binding, model } = request;
  if (!isEstimated(request)) return { replicas: UNLIMITED };
  const summary = bySummary(member, request);
  if (!model.hasEstimators) return summary;

  const byNodes = roomOnNodes(model.nodes, member.name, binding.spec.replicaRequirements);
  if (!(byNodes instanceof Failure) && byNodes.replicas <= summary.replicas) return byNodes;
  const uncertainty = byNodes instanceof Failure ? byNodes.message : byNodes.uncertainty;
  return summary.replicas > 0 ? { ...summary, uncertainty } : summary;
}
