// The flags that choose workloads, and what they choose.
import { Failure, UsageError } from '../../base/errors.ts';
import { didYouMean } from '../../base/text.ts';
import { allNamespacesFlag } from '../../cli/common-flags.ts';
import { flag, type Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { selectBindings, type Selected, type Selection } from '../../karmada/fleet/selection.ts';
import { parseSelector } from '../../kube/labels.ts';
import { parseResourceArguments } from '../../kube/resource-names.ts';
import { Dependencies, listDependencies } from '../../propagation/dependencies.ts';
import type { ClusterState } from '../../scheduler/cluster-state.ts';
import type { SchedulerModel } from '../../scheduler/model.ts';
import type { ObserverOptions } from '../../moves/observer.ts';

export const WORKLOADS_USAGE = '(TYPE NAME... | TYPE/NAME... | [TYPE] -l SELECTOR | [TYPE] --all)';

export const selectorFlag = (describe: string) =>
  flag.custom({ short: 'l', placeholder: 'SELECTOR', describe }, parseSelector);

export const SELECTION_FLAGS = {
  selector: selectorFlag('Choose workloads by their labels, as in app=web,tier!=db.'),
  all: flag.boolean({ describe: 'Choose every workload.' }),
  allNamespaces: {
    ...allNamespacesFlag,
    describe: 'Choose from every namespace, and cluster-scoped objects too.',
  },
  policy: flag.string({ placeholder: 'NAME', describe: 'Only workloads that this policy claims.' }),
};

export const clusterFilterFlag = flag.string({
  placeholder: 'NAME',
  completes: 'clusters',
  describe: 'Only workloads placed on this member.',
});

type SelectionFlags = Values<typeof SELECTION_FLAGS> & { cluster?: string };

export function selectionFrom(
  args: string[],
  flags: SelectionFlags,
  { defaultsToAll = false } = {},
): Selection {
  const { types, objects: names } = parseResourceArguments(args);
  const { selector: labels, all, allNamespaces, cluster, policy } = flags;
  if (names.length > 0 && (labels || all || allNamespaces)) {
    throw new UsageError('names cannot go with -l, --all or -A');
  }
  if (labels && all) throw new UsageError('give either -l or --all, not both');
  if (names.length === 0 && !labels && !all && !defaultsToAll) {
    throw new UsageError(
      'name the workloads, as TYPE NAME or TYPE/NAME, or choose them with -l or --all',
    );
  }
  return { names, types, labels, allNamespaces, cluster, policy };
}

export function describeNoneFound(
  fleet: Fleet,
  { allNamespaces, cluster, policy }: Selection,
): string {
  const scope = [
    !allNamespaces && `in namespace ${fleet.namespace}`,
    cluster && `on cluster ${cluster}`,
    policy && `under policy ${policy}`,
  ];
  return `${['No workloads found', ...scope].filter(Boolean).join(' ')}.`;
}

/** Selects, and says so if there is nothing, or reports what could not be read. */
export async function select(
  fleet: Fleet,
  selection: Selection,
  { printer }: Session,
): Promise<Selected> {
  const selected = await selectBindings(fleet, selection);
  for (const failure of selected.failures) printer.failure(failure);
  if (selected.objects.length === 0 && selected.failures.length === 0) {
    printer.note(describeNoneFound(fleet, selection));
  }
  return selected;
}

/** A bulk choice has listed the bindings already. */
export async function observerFor(
  { listed, failures }: Selected,
  fleet: Fleet,
  { karmadaVersion }: SchedulerModel,
  { printer, host }: Session,
): Promise<ObserverOptions> {
  const { warn } = printer;
  const index = listed
    ? new Dependencies(listed, failures.length === 0)
    : await listDependencies(fleet, [fleet.namespace], warn);
  return { fleet, index, karmadaVersion, warn, signal: host.signal };
}

export function requireClusters(names: readonly string[], { members }: ClusterState): void {
  const unknown = names.find((name) => !members.has(name));
  if (unknown === undefined) return;
  throw new Failure(`there is no cluster "${unknown}"`, {
    hint: didYouMean(unknown, members.keys()),
  });
}
