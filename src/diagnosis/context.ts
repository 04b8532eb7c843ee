// What every diagnosis of one reading shares, with stand-ins for what a tenant cannot read.
import { textAt } from '../base/json.ts';
import type { Runner } from '../interpreter/runner.ts';
import type { Cluster } from '../karmada/api/cluster.ts';
import { rulesOf, type OverridePolicy } from '../karmada/api/policy.ts';
import * as resources from '../karmada/api/resources.ts';
import { typeOf } from '../kube/kinds.ts';
import { workTargetsOf } from '../propagation/attach.ts';
import { possibleReleases, type PossibleRelease } from '../propagation/possible-releases.ts';
import { idOf, ObjectMap, type ObjectId } from '../propagation/object-map.ts';
import type { RenderInputs } from '../propagation/render.ts';
import { Interpreter } from '../propagation/rules/interpreter.ts';
import type { StateReader } from '../propagation/state/reader.ts';
import type { PropagationState } from '../propagation/state/state.ts';
import { buildClusterState } from '../scheduler/cluster-state.ts';
import type { SchedulerModel } from '../scheduler/model.ts';
import { readEvents } from '../status/events.ts';
import type { DiagnosisContext } from './facts.ts';
import { readStrayPolicies } from './stray-policies.ts';

/** Without the Clusters, a rule that targets by label or field is taken to reach them all. */
function assumedRenderInputs({ bindings, overrides }: PropagationState): RenderInputs {
  const names = new Set(
    bindings
      .values()
      .flatMap(workTargetsOf)
      .map(({ name }) => name),
  );
  const clusterNamed = (name: string): Cluster => ({
    ...typeOf(resources.CLUSTERS),
    metadata: { name },
  });
  const widened = new ObjectMap<OverridePolicy>();
  for (const [id, policy] of overrides.entries()) {
    const overrideRules = rulesOf(policy).map(({ overriders, targetCluster }) => ({
      overriders,
      targetCluster: { clusterNames: targetCluster?.clusterNames, exclude: targetCluster?.exclude },
    }));
    widened.set(id, { ...policy, spec: { ...policy.spec, overrideRules } });
  }
  return {
    clusters: new Map(Array.from(names, (name) => [name, clusterNamed(name)])),
    overrides: widened,
  };
}

/** Where a failure cannot be worked out for sure, Karmada's own Events confirm it. */
async function recordedOverrideFailures({
  fleet,
  scope,
  state,
}: StateReader): Promise<Set<ObjectId> | undefined> {
  if (state.overrides.values().length === 0) return undefined;
  const namespace = scope?.length === 1 ? scope[0] || 'default' : undefined;
  const events = await readEvents(fleet, namespace, { reason: 'ApplyOverridePolicyFailed' });
  return events && new Set(events.map(({ about }) => idOf(about)));
}

function pullingMembers({ state, stored }: StateReader): Set<string> {
  const syncModeOf = (name: string) =>
    textAt(stored.get(idOf({ ...typeOf(resources.CLUSTERS), name })), 'spec', 'syncMode');
  return new Set([...state.clusters.keys()].filter((name) => syncModeOf(name) === 'Pull'));
}

export async function readDiagnosisContext(
  reader: StateReader,
  ids: ObjectId[],
  runner: Runner,
  model: SchedulerModel,
): Promise<DiagnosisContext> {
  const { state, isLive, malformedClusters: failures, terminating } = reader;
  const hasClusters = isLive
    ? !reader.gapIn(resources.CLUSTERS)
    : state.clusters.size + failures.length > 0;
  const lacksOverrides =
    reader.gapIn(resources.OVERRIDE_POLICIES) ?? reader.gapIn(resources.CLUSTER_OVERRIDE_POLICIES);
  const knowsOverrides = hasClusters && !lacksOverrides;
  const clusters = { objects: [...state.clusters.values()], failures };
  const [first, ...others] = possibleReleases(model.karmadaVersion);
  const interpreterOf = ({ release }: PossibleRelease) => new Interpreter(state, runner, release);
  return {
    state,
    clusterState: hasClusters ? buildClusterState(clusters, model) : undefined,
    pullModeClusters: pullingMembers(reader),
    interpreters: [interpreterOf(first), ...others.map(interpreterOf)],
    renderInputs: hasClusters ? state : assumedRenderInputs(state),
    terminating,
    knowsOverrides,
    failedOverrides: knowsOverrides ? undefined : await recordedOverrideFailures(reader),
    knowsAllBindings: !reader.gapIn(resources.RESOURCE_BINDINGS),
    strayPolicies: await readStrayPolicies(reader, ids),
    isFile: !isLive,
  };
}
