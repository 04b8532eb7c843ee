// A replay shows which templates and Works it needs. They are read, and it is run again.
import type { Warn } from '../base/errors.ts';
import type { Release } from '../karmada/api/releases.ts';
import { WORKS } from '../karmada/api/resources.ts';
import { isNamespace, type ObjectType } from '../kube/kinds.ts';
import { possibleReleases } from '../propagation/possible-releases.ts';
import { claimOn } from '../propagation/claim.ts';
import { namespaceIn, type ObjectId } from '../propagation/object-map.ts';
import { Interpreter } from '../propagation/rules/interpreter.ts';
import { assumedWorks } from '../propagation/state/assume-works.ts';
import type { StateReader } from '../propagation/state/reader.ts';
import type { Edit } from './change/edit.ts';
import { isPodDependency } from './findings/lost-dependencies.ts';
import { retargetedBindings } from './findings/workload-surprises.ts';
import type { Replay, ReplayOptions } from './replay/replay.ts';
import { replaySteps } from './replay/run.ts';

export type Assumptions = Pick<ReplayOptions, 'model' | 'runner'>;

const idsIn = (entries: [ObjectId, unknown][]) => entries.map(([id]) => id);

/** Every template that has a claim or a binding. */
export async function everythingPropagated(reader: StateReader): Promise<ObjectId[]> {
  const { bindings, policies, templates } = reader.state;
  await reader.readTemplates([
    ...bindings.values().map(({ spec }) => spec.resource),
    ...policies.values().flatMap(({ spec }) => spec.resourceSelectors ?? []),
  ]);
  return idsIn(templates.entries().filter(([id, each]) => bindings.get(id) ?? claimOn(each)));
}

/** What it has touched, and what the findings look at beside that. */
function neededBy(replay: Replay, edits: readonly Edit[]): ObjectId[] {
  const { before, traces } = replay;
  if (edits.some(({ role, action }) => role === 'cluster' && action === 'delete')) {
    return [...traces.keys(), ...idsIn(before.bindings.entries())];
  }
  const losing = [...traces].flatMap(([id, { deletedFrom }]) => {
    const template = deletedFrom.size > 0 && before.templates.get(id);
    return template && isPodDependency(template) ? namespaceIn(id) : [];
  });
  const neighbours = [...new Set(losing)].flatMap((namespace) =>
    idsIn(before.bindings.entries(namespace)),
  );
  return [...traces.keys(), ...neighbours, ...retargetedBindings(replay, edits)];
}

export class Replayer {
  private readonly reader: StateReader;
  private readonly assumptions: Assumptions & { release: Release };
  private readonly warn: Warn;
  private sought: ObjectType[] = [];
  private needed: ObjectId[] = [];

  constructor(reader: StateReader, assumptions: Assumptions, warn: Warn) {
    this.reader = reader;
    const [{ release }] = possibleReleases(assumptions.model.karmadaVersion);
    this.assumptions = { ...assumptions, release };
    this.warn = warn;
  }

  /** From a snapshot it reads everything first, which spares a second replay. */
  async prepare(ids: ObjectId[]): Promise<void> {
    const { reader } = this;
    if (!reader.isLive) {
      await reader.readTemplates(reader.state.templates.values());
      await this.readWorks(idsIn(reader.state.bindings.entries()));
    }
    await this.read(ids);
  }

  async replay(steps: Edit[][], variation: Partial<ReplayOptions> = {}): Promise<Replay> {
    const { reader } = this;
    const { state, malformedClusters } = reader;
    const gapIn: ReplayOptions['gapIn'] = (type) => reader.gapIn(type);
    const { meter } = reader.fleet;
    const setting = { ...this.assumptions, meter, malformedClusters, gapIn, ...variation };
    const replay = await replaySteps(state, steps, setting);
    this.sought = this.sought.concat(replay.soughtTypes);
    this.needed = this.needed.concat(neededBy(replay, steps.flat()));
    return replay;
  }

  /** Repeats some replays until all that they need was read before they began. */
  async untilRead<T>(replays: () => Promise<T>): Promise<T> {
    for (;;) {
      const result = await replays();
      const hasNewKinds = await this.reader.readTemplates(this.sought.splice(0));
      const hasReadMore = await this.read(this.needed.splice(0));
      if (!hasNewKinds && !hasReadMore) return result;
    }
  }

  /** Where a Namespace's binding does not reach, its Works are not the binding's, and are not found. */
  private async readWorks(ids: ObjectId[]): Promise<void> {
    const { state } = this.reader;
    await this.reader.readWorks(ids);
    const interpreter = new Interpreter(state, this.assumptions.runner, this.assumptions.release);
    for (const [id, binding] of state.bindings.entries('')) {
      const held = isNamespace(binding.spec.resource) && state.works.get(id);
      if (!held) continue;
      state.works.set(id, new Map([...(await assumedWorks(binding, state, interpreter)), ...held]));
    }
  }

  /** Whether there was anything to read. */
  private async read(ids: ObjectId[]): Promise<boolean> {
    const { reader } = this;
    const { state } = reader;
    const hasNewKinds = await reader.readTemplates(
      ids.flatMap((id) => state.templates.get(id) ?? []),
    );
    const unread = [...new Set(ids)].filter((id) => state.bindings.get(id) && !state.works.get(id));
    await this.readWorks(unread);
    const gap = unread.length > 0 ? reader.gapIn(WORKS) : undefined;
    if (gap) {
      this.warn(`members are taken to hold what Karmada would render now, since ${gap.reason}`);
    }
    const interpreter = new Interpreter(state, this.assumptions.runner, this.assumptions.release);
    for (const id of unread) {
      const binding = !state.works.get(id) && state.bindings.get(id);
      if (binding) state.works.set(id, await assumedWorks(binding, state, interpreter));
    }
    return hasNewKinds || unread.length > 0;
  }
}
