// An outcome as a move, so that the safety check can be asked about it.
import { fieldAt, isSameJson, type JsonObject } from '../../base/json.ts';
import type { ReplicaRequirements } from '../../karmada/api/binding-schema.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { follows } from '../../karmada/api/pins.ts';
import { VOLUME_CLAIMS, WORKS } from '../../karmada/api/resources.ts';
import { storageOf } from '../../karmada/api/storage.ts';
import { changesBetween, replicasMoved } from '../../karmada/api/targets.ts';
import type { Work } from '../../karmada/api/work.ts';
import { typeOf } from '../../kube/kinds.ts';
import { apiVersionOf } from '../../kube/objects.ts';
import type { MemberClaimsReader } from '../../moves/member-claims.ts';
import type { Details, Observation } from '../../moves/observation.ts';
import { requirementsIn } from '../../moves/overrides.ts';
import type { Plan } from '../../moves/plan.ts';
import { sortedWorkTargets, withParent } from '../../propagation/attach.ts';
import { idOf } from '../../propagation/object-map.ts';
import type { TemplateOutcome } from '../outcome.ts';
import type { Replay } from '../replay/replay.ts';

/** A member acts on the manifest that it has, so a copy that goes is judged by its last one. */
function worksOf(replay: Replay, { id, members, trace }: TemplateOutcome): Map<string, Work> {
  const entries = members.flatMap(({ cluster, before, after }) => {
    const manifest = after ?? trace?.deletedFrom.get(cluster)?.manifest ?? before;
    if (!manifest) return [];
    const source = replay.before.works.get(id)?.get(cluster)?.source;
    const work = {
      apiVersion: apiVersionOf(WORKS),
      kind: WORKS.kind,
      metadata: source?.metadata ?? { name: '' },
      status: fieldAt(source, 'status') ?? undefined,
      spec: { workload: { manifests: [manifest] } },
    };
    return [[cluster, work] as const];
  });
  return new Map(entries);
}

/** Of the claims that it mounts, those that arrive wherever it does count as following it. */
function claimsOf(
  replay: Replay,
  { workload, after }: TemplateOutcome,
  binding: Binding,
  manifests: JsonObject[],
) {
  const following: Binding[] = [];
  const others: Binding[] = [];
  for (const name of new Set(manifests.flatMap((manifest) => storageOf(manifest).claims))) {
    const id = idOf({ ...typeOf(VOLUME_CLAIMS), namespace: workload.namespace, name });
    const claim = replay.state.bindings.get(id);
    if (!claim) continue;
    const reached = sortedWorkTargets(claim).map((each) => each.name);
    if (!after.every((target) => reached.includes(target.name))) {
      others.push(claim);
      continue;
    }
    const old = replay.before.bindings.get(id) ?? {
      ...claim,
      spec: { resource: claim.spec.resource },
    };
    const unplaced = { ...binding, spec: { resource: binding.spec.resource } };
    following.push(follows(old, binding.metadata.name) ? old : withParent(old, unplaced, true));
  }
  return { following, others };
}

/** What each member's pods will ask of its nodes, and where that is new. */
function requirementsByCluster({ members, bindings }: TemplateOutcome) {
  const requirements = new Map<string, ReplicaRequirements>();
  const replacesPodsOn: string[] = [];
  for (const { cluster, before, after } of members) {
    const old = requirementsIn(before) ?? bindings.before?.spec.replicaRequirements;
    const now = requirementsIn(after) ?? bindings.after?.spec.replicaRequirements;
    if (now) requirements.set(cluster, now);
    if (before && after && !isSameJson(old, now)) replacesPodsOn.push(cluster);
  }
  return { requirements, replacesPodsOn };
}

/** Undefined for what neither has nor gets a binding. */
export async function asMove(
  replay: Replay,
  outcome: TemplateOutcome,
  memberClaims: MemberClaimsReader,
): Promise<Plan | undefined> {
  const { bindings, members, before, after } = outcome;
  const latest = bindings.after ?? bindings.before;
  if (!latest) return undefined;
  // The check reads where it is from the binding. Whether a copy is preserved, its Work has decided.
  const spec = {
    ...latest.spec,
    clusters: bindings.before?.spec.clusters,
    preserveResourcesOnDeletion: false,
  };
  const binding = { ...latest, spec, status: bindings.before?.status };
  const manifests = members
    .map((each) => each.after ?? each.before)
    .filter((each) => each !== undefined);
  const { following, others } = claimsOf(replay, outcome, binding, manifests);
  const needs = replay.clusterState.nodes && requirementsByCluster(outcome);
  const details: Details = {
    claimBindings: others,
    memberClaims: new Map(),
    hasHealthRule: true,
    requirements: needs?.requirements,
  };
  const observation: Observation = {
    binding,
    now: 0,
    clusterState: replay.clusterState,
    dependencies: following,
    works: worksOf(replay, outcome),
    details,
  };
  const changes = changesBetween(before, after);
  const joined = changes.filter((each) => each.before === undefined || each.after === undefined);
  const existing = joined
    .map(({ name }) => name)
    .filter((name) => replay.before.clusters.has(name));
  details.memberClaims = await memberClaims.read(observation, existing);
  const moved = replicasMoved(before, after);
  return {
    kind: 'apply',
    binding,
    observation,
    before,
    after,
    moved,
    replacesPodsOn: needs?.replacesPodsOn,
    alternatives: outcome.trace?.alternatives,
    uncertainties: [],
    risks: [],
    dependsOnRoom: false,
  };
}
