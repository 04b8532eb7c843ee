// Reads a fleet once, and diagnoses the workloads that are asked for.
import type { Failure } from '../base/errors.ts';
import { Runner } from '../interpreter/runner.ts';
import { isObserved } from '../karmada/api/binding.ts';
import * as resources from '../karmada/api/resources.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { WatchedFleet } from '../karmada/fleet/watched-fleet.ts';
import { qualifiedPlural } from '../kube/objects.ts';
import { oldReleaseUncertainty } from '../propagation/possible-releases.ts';
import { isClaimed } from '../propagation/claim.ts';
import { idOf, type ObjectId } from '../propagation/object-map.ts';
import { StateReader } from '../propagation/state/reader.ts';
import { withoutClusters } from '../scheduler/cluster-state.ts';
import type { SchedulerModel } from '../scheduler/model.ts';
import { NodeCache, WATCHED_NODES_LIFETIME } from '../scheduler/nodes/read-nodes.ts';
import { byUrgency, diagnoseOne, type WorkloadStatus } from './diagnose.ts';
import type { DiagnosisContext } from './facts.ts';
import { idlePolicies, type IdlePolicy } from './idle-policies.ts';
import { readLeftovers } from './leftovers.ts';
import { choose, isInBulk, scopeOf, typesOf, type Subjects } from './subjects.ts';
import { readDiagnosisContext } from './context.ts';
import { namedWorkloads } from '../propagation/state/select.ts';

export interface FleetStatus {
  /** Problems first. */
  statuses: WorkloadStatus[];
  idlePolicies: IdlePolicy[];
  /** What was asked for and does not exist. */
  missing: Failure[];
  malformed: Failure[];
  /** What cannot be seen, and what would show it. */
  leftOut: string[];
  context: DiagnosisContext;
  reader: StateReader;
}

export interface StatusReaderOptions {
  fleet: Fleet;
  model: SchedulerModel;
  signal: AbortSignal;
  isWatched?: boolean;
  /** Whether clusters' room is shown, and so needed even where the scheduler has settled. */
  showsRoom?: boolean;
  /** Adds what is left on this member of workloads that are deleted. */
  cluster?: string;
}

function describeGaps(reader: StateReader, hasClusters: boolean): string[] {
  const gaps = reader.allGaps().filter(({ resource }) => resource !== resources.CLUSTERS);
  const names = gaps.map(({ resource }) => qualifiedPlural(resource)).sort();
  const plurals = gaps.map(({ resource }) => resource.plural).sort();
  const lacksWorks = reader.gapIn(resources.WORKS) !== undefined;
  const effect = lacksWorks
    ? 'the state comes from the bindings alone'
    : 'the checks that need them are skipped';
  const others = reader.isLive
    ? `${effect}; the rest needs \`list\` on ${names.join(', ')}`
    : `the snapshot lacks ${plurals.join(', ')}, so ${effect}; \`snapshot --templates\` saves them`;
  return [
    ...(hasClusters ? [] : [withoutClusters(reader.fleet)]),
    ...(gaps.length > 0 ? [others] : []),
  ];
}

export class StatusReader {
  private readonly options: StatusReaderOptions;
  private readonly runner = new Runner('karmada');
  private readonly nodes: NodeCache;

  constructor(options: StatusReaderOptions) {
    this.options = options;
    this.nodes = new NodeCache(options.fleet, options.signal);
    if (options.fleet instanceof WatchedFleet) options.fleet.watchesSelections = true;
  }

  async read(subjects: Subjects): Promise<FleetStatus> {
    const { fleet, isWatched, signal, cluster } = this.options;
    // Each new binding would change the selection of Works, and so need a new watch.
    const listsAllWorks = isWatched && isInBulk(subjects);
    const named = 'named' in subjects ? namedWorkloads(subjects) : [];
    const reader = await new StateReader(fleet, scopeOf(subjects)).readPolicies(named);
    const { state } = reader;
    await reader.readTemplates(typesOf(subjects, state));
    if (isInBulk(subjects)) {
      await reader.readWorks(
        state.bindings.entries().map(([id]) => id),
        { listsAll: listsAllWorks },
      );
    }
    const { ids, missing } = choose(subjects, reader);
    await reader.readWorks(ids, { listsAll: listsAllWorks });

    const context = await readDiagnosisContext(reader, ids, this.runner, this.options.model);
    const isUnsettled = (id: ObjectId) => {
      const binding = state.bindings.get(id);
      return binding !== undefined && isClaimed(binding) && !isObserved(binding);
    };
    if (context.clusterState && (this.options.showsRoom ?? ids.some(isUnsettled))) {
      const { clusterState } = context;
      context.clusterState = await this.nodes.addRecent(clusterState, WATCHED_NODES_LIFETIME);
    }
    const diagnoses = await fleet.meter.map('Diagnosing workloads', ids, (id) => {
      // The dashboard aborts this signal when the namespace is switched.
      signal.throwIfAborted();
      return diagnoseOne(id, context);
    });
    const statuses = diagnoses.filter((status) => status !== undefined);
    if (cluster !== undefined && isInBulk(subjects)) {
      statuses.push(...(await readLeftovers(cluster, subjects, reader, context)));
    }
    const isEverything =
      isInBulk(subjects) && subjects.kinds.length === 0 && !subjects.labels && !subjects.policy;
    const isGiven = ({ policy }: IdlePolicy) =>
      'objects' in subjects && subjects.objects.some((each) => idOf(each) === idOf(policy));
    const age = oldReleaseUncertainty(this.options.model.karmadaVersion);
    return {
      statuses: statuses.sort(byUrgency),
      idlePolicies:
        isEverything || 'objects' in subjects
          ? idlePolicies(reader).filter((each) => isEverything || isGiven(each))
          : [],
      missing,
      malformed: [...reader.failures, ...reader.malformedClusters],
      leftOut: [...describeGaps(reader, context.clusterState !== undefined), ...(age ? [age] : [])],
      context,
      reader,
    };
  }
}
