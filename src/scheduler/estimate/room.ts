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

/** An estimator can only lower it. Where the nodes are not known, the summary stands, in doubt. */
export function maxAvailableReplicas(member: Member, request: ScheduleRequest): Estimate {
  const { binding, release, replicas, model } = request;
  const hasComponents = !release.needsReplicasToBeWorkload && binding.spec.components?.length;
  // The scheduler does not estimate for a binding without replicas.
  if (replicas === 0 && !hasComponents) return { replicas: UNLIMITED };
  const summary = bySummary(member, request);
  if (!model.hasEstimators) return summary;

  const byNodes = roomOnNodes(model.nodes, member.name, binding.spec.replicaRequirements);
  if (!(byNodes instanceof Failure) && byNodes.replicas <= summary.replicas) return byNodes;
  const uncertainty = byNodes instanceof Failure ? byNodes.message : byNodes.uncertainty;
  return summary.replicas > 0 ? { ...summary, uncertainty } : summary;
}
