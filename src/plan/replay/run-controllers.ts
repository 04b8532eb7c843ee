// Runs the scheduler and the controllers for dependencies and Works, until their queues are empty.
import { fieldAt } from '../../base/json.ts';
import { isDefinition } from '../../kube/kinds.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import { enableDefinition } from './definitions.ts';
import type { Distributor } from './dependencies.ts';
import { drain, type Replay } from './replay.ts';
import { schedule } from './schedule.ts';
import { rewriteWorks, syncWorks } from './works.ts';

/** Workloads that depend on each other could go round for ever. */
const MAX_ROUNDS = 20;

/** Whether its new Works could decide otherwise than the old what goes along when they are deleted. */
function altersDeletion({ before, state, traces }: Replay, id: ObjectId): boolean {
  const works = [...(state.works.get(id)?.values() ?? [])];
  const preserves = state.bindings.get(id)?.spec.preserveResourcesOnDeletion === true;
  if (works.some(({ isPreserved }) => isPreserved !== preserves)) return true;
  const spec = state.templates.get(id)?.spec;
  const isEdited =
    spec !== before.templates.get(id)?.spec || traces.get(id)?.hasNewOverrides === true;
  return works.length > 0 && isEdited && fieldAt(spec, 'volumeClaimTemplates') !== undefined;
}

/** A refreshed binding usually reaches its old clusters before the scheduler has moved it. */
async function renderBeforeScheduling(replay: Replay, distributor: Distributor): Promise<void> {
  const { toSchedule, toDistribute, toRender } = replay;
  const racing = [...toSchedule].filter((id) => altersDeletion(replay, id));
  if (racing.length === 0) return;
  replay.racesScheduler = true;
  const queued = drain(toRender);
  for (const id of racing) if (toDistribute.has(id)) await distributor.distribute(id);
  for (const id of [...racing, ...toRender]) await rewriteWorks(replay, id);
  for (const id of queued) toRender.add(id);
}

/** Karmada takes a while to notice a new kind, so its CRD is on its way first. */
function scheduleDefinitions(replay: Replay): void {
  for (const id of replay.toSchedule) {
    const template = replay.state.templates.get(id);
    if (!template || !isDefinition(template)) continue;
    replay.toSchedule.delete(id);
    schedule(replay, id);
    enableDefinition(replay, id, template);
  }
}

export async function runControllers(replay: Replay, distributor: Distributor): Promise<void> {
  const { toSchedule, toDistribute, toRender, setting } = replay;
  const { meter } = setting;
  if (!setting.schedulesFirst) await renderBeforeScheduling(replay, distributor);
  scheduleDefinitions(replay);
  for (let round = 0; round < MAX_ROUNDS && toSchedule.size + toDistribute.size > 0; round += 1) {
    await meter.map('Predicting placements', drain(toSchedule), (id) => schedule(replay, id));
    await meter.map('Following dependencies', drain(toDistribute), (id) =>
      distributor.distribute(id),
    );
  }
  for (const id of new Set([...toSchedule, ...toDistribute])) {
    replay.addUncertainty(
      id,
      'its dependencies keep rescheduling each other, so the plan stops early',
    );
  }
  await meter.map('Rendering manifests', drain(toRender), (id) => syncWorks(replay, id));
}
