// Reads a change and the fleet, and plans it.
import { Failure, UsageError } from '../../base/errors.ts';
import type { Session } from '../../cli/session.ts';
import { Runner } from '../../interpreter/runner.ts';
import { CASES_FOLDER } from '../../interpreter/testing/suites.ts';
import { CLUSTER_RESOURCE_BINDINGS, RESOURCE_BINDINGS } from '../../karmada/api/resources.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import { STDIN } from '../../kube/files/inputs.ts';
import { readManifests, type Manifest } from '../../kube/files/manifests.ts';
import { readChange, type Change, type ChangeRequest } from '../../plan/change/read-change.ts';
import { withAddedNodes } from '../../plan/change/what-if.ts';
import { planChange, type ChangePlan } from '../../plan/planner.ts';
import type { ObjectId } from '../../propagation/object-map.ts';
import { readNodes } from '../../scheduler/nodes/read-nodes.ts';
import { warnIfBeyondSnapshot } from '../shared/fleet.ts';
import { schedulerModelOf, type SchedulerFlags } from '../shared/model-flags.ts';
import type { ChangeFlags } from './flags.ts';

export interface ChangeFiles {
  applied: Manifest[];
  deleted: Manifest[];
}

export async function readChangeFiles(flags: ChangeFlags, { host }: Session): Promise<ChangeFiles> {
  const { filename, delete: toDelete, snapshot, recursive, showSecrets } = flags;
  if ([...filename, ...toDelete, ...snapshot].filter((each) => each === STDIN).length > 1) {
    throw new UsageError('standard input can be read only once');
  }
  const options = {
    recursive,
    hidesSecrets: !showSecrets,
    skips: (folder: string) => folder === CASES_FOLDER,
  };
  const applied = await readManifests(filename, host, options);
  // A chart that fails to render leaves an empty pipe, which must not pass for "no changes".
  if (filename.length > 0 && applied.length === 0) {
    throw new Failure(`there are no objects in ${filename.join(', ')}`);
  }
  return { applied, deleted: await readManifests(toDelete, host, options) };
}

/** A file of Clusters alone gives a plan with no dangers, which must not pass for a safe one. */
export async function caveatAbout(fleet: Fleet): Promise<string | undefined> {
  if (!(fleet instanceof SnapshotFleet)) return undefined;
  for (const resource of [RESOURCE_BINDINGS, CLUSTER_RESOURCE_BINDINGS]) {
    if ((await fleet.list(resource)).length > 0) return undefined;
  }
  return 'the snapshot has no bindings, so nothing is taken to run yet, and no deletion can be found';
}

export interface Loaded {
  plan: ChangePlan;
  change: Change;
  /** Whether some object of the fleet is malformed, and so left out. */
  hasFailures: boolean;
}

type Request = ChangeFiles & Partial<ChangeRequest> & Pick<ChangeRequest, 'scope'>;

/** Undefined, once it has said why, if some object of the change would be refused. */
export async function loadPlan(
  fleet: Fleet,
  request: Request,
  also: (change: Change) => Promise<ObjectId[]>,
  flags: ChangeFlags & SchedulerFlags,
  { printer, host, globals }: Session,
): Promise<Loaded | undefined> {
  const { warn } = printer;
  const runner = new Runner('karmada');
  const model = await schedulerModelOf(fleet, flags);
  const change = await readChange(
    {
      addClusters: [],
      removeClusters: [],
      namespace: globals.namespace,
      isLenient: flags.validate === 'warn',
      ...request,
    },
    { fleet, karmadaVersion: model.karmadaVersion, runner, warn },
  );
  const { failures, malformedClusters, scope } = change.reader;
  warnIfBeyondSnapshot(fleet, scope, warn);
  for (const failure of [...change.refusals, ...failures, ...malformedClusters]) {
    printer.failure(failure);
  }
  if (change.refusals.length > 0) return undefined;
  const clusters = [...change.reader.state.clusters.values()];
  const nodes = await readNodes(fleet, model, clusters, host.signal);
  const plan = await planChange(change, {
    model: { ...model, nodes: nodes && withAddedNodes(nodes, request) },
    runner,
    also: await also(change),
    warn,
    signal: host.signal,
  });
  return { plan, change, hasFailures: failures.length + malformedClusters.length > 0 };
}
