// The data that a workload has in a member, whoever made it.
import type { JsonObject } from '../base/json.ts';
import {
  DEPENDENCIES_ANNOTATION,
  describeWorkload,
  describeWorkloadOf,
  isPlacedOn,
  type Binding,
  type Workload,
} from '../karmada/api/binding.ts';
import { follows, usersOn } from '../karmada/api/pins.ts';
import { VOLUME_CLAIMS } from '../karmada/api/resources.ts';
import { storageOf, type Storage } from '../karmada/api/storage.ts';
import { manifestOf } from '../karmada/api/work.ts';
import { groupOf } from '../kube/objects.ts';
import { declaredDependencies } from '../propagation/dependencies.ts';
import type { Observation } from './observation.ts';

/** Each kind, with its group. */
const DATA_KINDS = new Map([
  ['Namespace', ''],
  ['PersistentVolume', ''],
  ['PersistentVolumeClaim', ''],
  ['CustomResourceDefinition', 'apiextensions.k8s.io'],
]);

/** Whether taking it off a member deletes what it holds there. */
export function holdsData({ apiVersion, kind }: Pick<Workload, 'apiVersion' | 'kind'>): boolean {
  return DATA_KINDS.has(kind) && DATA_KINDS.get(kind) === groupOf(apiVersion);
}

export const bindsData = ({ spec }: Binding) => holdsData(spec.resource);

/** A cluster's own manifest or, failing that, all that are known, since overrides make them differ. */
export function manifestsFor({ works, details }: Observation, cluster?: string): JsonObject[] {
  const manifestIn = (name: string) => {
    const work = works.get(name);
    return work && manifestOf(work);
  };
  const own = cluster === undefined ? undefined : manifestIn(cluster);
  if (own) return [own];
  const all = [...works.keys()].sort().flatMap<JsonObject>((name) => manifestIn(name) ?? []);
  return all.length === 0 && details?.template ? [details.template] : all;
}

/** Whether an operator runs it, which may make claims of which the manifest says nothing. */
export function isCustomKind({ spec }: Binding): boolean {
  const group = groupOf(spec.resource.apiVersion);
  return group.includes('.') && !group.endsWith('.k8s.io');
}

/** `name` is for people. */
export type Volume = { name: string } &
  /** The binding's own object holds data, as a Namespace does. */
  (
    | { source: 'self' }
    /** Karmada sends it along with the workload. Its binding is absent if that cannot be read. */
    | { source: 'dependency'; binding?: Binding }
    /** A claim that does not follow the workload: it has a policy of its own, or was made in a member. */
    | { source: 'independent'; claim: string; binding?: Binding }
    /** The member makes a claim for each replica. */
    | { source: 'template'; pattern?: RegExp; storage: Pick<Storage, 'whenDeleted' | 'whenScaled'> }
    /** Something in the member made it, with the workload as its owner. */
    | { source: 'owned' }
  );

export const describeClaim = ({ metadata: { namespace } }: Binding, name: string) =>
  describeWorkload({ kind: VOLUME_CLAIMS.kind, namespace, name });

function declaredClaims(binding: Binding): string[] {
  const claims = declaredDependencies(binding).filter(({ kind }) => kind === VOLUME_CLAIMS.kind);
  return claims.map(({ name }) => name);
}

export function mountedClaims(observation: Observation, cluster?: string): string[] {
  if (!mayHaveVolumes(observation)) return [];
  const mounted = manifestsFor(observation, cluster).flatMap((each) => storageOf(each).claims);
  return [...new Set([...mounted, ...declaredClaims(observation.binding)])];
}

function claimsWithoutOwner(
  observation: Observation,
  cluster: string | undefined,
  following: Binding[],
): Volume[] {
  const { binding, details } = observation;
  const isNamed = (claim: string) => (each: Binding) => each.spec.resource.name === claim;
  const others = mountedClaims(observation, cluster).filter(
    (claim) => !following.some(isNamed(claim)),
  );
  return others.map((claim) => {
    const name = describeClaim(binding, claim);
    const mayFollowUnseen = !details?.claimBindings && declaredClaims(binding).includes(claim);
    if (mayFollowUnseen) return { source: 'dependency', name };
    return {
      source: 'independent',
      name,
      claim,
      binding: details?.claimBindings?.find(isNamed(claim)),
    };
  });
}

function templateClaims(observation: Observation, cluster: string | undefined): Volume[] {
  const { binding } = observation;
  const { kind, name: workload } = binding.spec.resource;
  const manifests = manifestsFor(observation, cluster);
  if (manifests.length === 0 && kind === 'StatefulSet') {
    const storage = { whenDeleted: 'Delete', whenScaled: 'Delete' } as const;
    return [
      { source: 'template', name: `any volume claim of ${describeWorkloadOf(binding)}`, storage },
    ];
  }
  const volumes = new Map<string, Volume>();
  for (const storage of manifests.map(storageOf)) {
    for (const template of storage.claimTemplates) {
      volumes.set(`${template} ${storage.whenDeleted} ${storage.whenScaled}`, {
        source: 'template',
        name: describeClaim(binding, `${template}-${workload}-*`),
        pattern: new RegExp(`^${`${template}-${workload}`.replaceAll('.', '\\.')}-[^-]+$`),
        storage,
      });
    }
  }
  return [...volumes.values()];
}

/** Most workloads have none, and a preview of a fleet asks about each of their clusters. */
export function mayHaveVolumes({ binding, dependencies, works, details }: Observation): boolean {
  const hasSource = dependencies.length + works.size + (details?.memberClaims.size ?? 0) > 0;
  const isDeclared = binding.metadata.annotations?.[DEPENDENCIES_ANNOTATION] !== undefined;
  return (
    hasSource ||
    isDeclared ||
    details?.template !== undefined ||
    binding.spec.resource.kind === 'StatefulSet' ||
    bindsData(binding)
  );
}

/** In one cluster or, without one, in any. */
export function volumesOf(observation: Observation, cluster?: string): Volume[] {
  if (!mayHaveVolumes(observation)) return [];
  const { binding, dependencies, details } = observation;
  const following = dependencies.filter(
    (each) => bindsData(each) && follows(each, binding.metadata.name),
  );
  const fromTemplates = templateClaims(observation, cluster);
  const isFromTemplate = (claim: string) =>
    fromTemplates.some((each) => each.source === 'template' && each.pattern?.test(claim));
  // What it owns elsewhere, it is taken to own in a member that cannot be read.
  const anywhere = [...(details?.memberClaims.values() ?? [])].flat();
  const inMember =
    (cluster === undefined ? undefined : details?.memberClaims.get(cluster)) ?? anywhere;
  const owned = inMember.filter(({ name, isOwned }) => isOwned && !isFromTemplate(name));
  return [
    ...(bindsData(binding) ? [{ source: 'self', name: describeWorkloadOf(binding) } as const] : []),
    ...following.map((each): Volume => ({
      source: 'dependency',
      name: describeWorkloadOf(each),
      binding: each,
    })),
    ...claimsWithoutOwner(observation, cluster, following),
    ...fromTemplates,
    ...owned.map(({ name }): Volume => ({ source: 'owned', name: describeClaim(binding, name) })),
  ];
}

/** Why a volume is only assumed to be there, and to be deleted, if that is so. */
export function assumptionAbout(volume: Volume): string | undefined {
  if (volume.source === 'template' && !volume.pattern) return 'its manifest is not known here';
  return volume.source === 'dependency' && !volume.binding
    ? "the claim's binding is not known here"
    : undefined;
}

/** Whether a cluster has the volume already. Undefined if that cannot be told. */
export function isPresent(
  volume: Volume,
  { details }: Observation,
  cluster: string,
): boolean | undefined {
  const inMember = details?.memberClaims.get(cluster)?.map(({ name }) => name);
  if (volume.source === 'template') return inMember?.some((name) => volume.pattern?.test(name));
  if (volume.source !== 'dependency' && volume.source !== 'independent') return false;
  const { binding } = volume;
  if (binding && (isPlacedOn(binding, cluster) || usersOn(binding, cluster).length > 0)) {
    return true;
  }
  if (volume.source === 'independent' && inMember) return inMember.includes(volume.claim);
  return binding ? false : undefined;
}
