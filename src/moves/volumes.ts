// The data that a workload has in a member, whoever made it.
import type { JsonObject } from '../base/json.ts';
import {
  DEPENDENCIES_ANNOTATION,
  describeWorkloadOf,
  isPlacedOn,
  type Binding,
  type Workload,
} from '../karmada/api/binding.ts';
import { follows, usersOn } from '../karmada/api/pins.ts';
import { VOLUME_CLAIMS } from '../karmada/api/resources.ts';
import { describeClaim, storageOf } from '../karmada/api/storage.ts';
import { groupOf } from '../kube/objects.ts';
import { declaredDependencies } from '../propagation/dependencies.ts';
import { allManifests, nextManifest, placedManifests, presentManifests } from './manifests.ts';
import type { MemberClaim, Observation } from './observation.ts';
import { asMemberHasThem, templateClaims, type TemplateClaims } from './template-claims.ts';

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
    | TemplateClaims
    /** Something in the member made it, with the workload as its owner. */
    | { source: 'owned' }
  );

function declaredClaims(binding: Binding): string[] {
  const claims = declaredDependencies(binding).filter(({ kind }) => kind === VOLUME_CLAIMS.kind);
  return claims.map(({ name }) => name);
}

function claimsIn(binding: Binding, manifests: JsonObject[]): string[] {
  const mounted = manifests.flatMap((each) => storageOf(each).claims);
  return [...new Set([...mounted, ...declaredClaims(binding)])];
}

/** In any cluster. */
export function mountedClaims(observation: Observation): string[] {
  return mayHaveVolumes(observation)
    ? claimsIn(observation.binding, allManifests(observation))
    : [];
}

function claimsWithoutOwner(
  { binding, details }: Observation,
  manifests: JsonObject[],
  following: Binding[],
): Volume[] {
  const isNamed = (claim: string) => (each: Binding) => each.spec.resource.name === claim;
  const others = claimsIn(binding, manifests).filter((claim) => !following.some(isNamed(claim)));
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

/** Most workloads have none, and a preview of a fleet asks about each of their clusters. */
export function mayHaveVolumes({ binding, dependencies, works, details }: Observation): boolean {
  const hasSource = dependencies.length + works.size + (details?.memberClaims.size ?? 0) > 0;
  const isDeclared = binding.metadata.annotations?.[DEPENDENCIES_ANNOTATION] !== undefined;
  return (
    hasSource ||
    isDeclared ||
    (details?.template ?? details?.rendered) !== undefined ||
    binding.spec.resource.kind === 'StatefulSet' ||
    bindsData(binding)
  );
}

/** What it owns elsewhere, it is taken to own in a member that cannot be read. */
function claimsInMember({ details }: Observation, cluster: string | undefined): MemberClaim[] {
  const known = cluster === undefined ? undefined : details?.memberClaims.get(cluster);
  return known ?? [...(details?.memberClaims.values() ?? [])].flat();
}

function volumesIn(manifests: JsonObject[], observation: Observation, cluster?: string): Volume[] {
  const { binding, dependencies } = observation;
  const following = dependencies.filter(
    (each) => bindsData(each) && follows(each, binding.metadata.name),
  );
  const fromTemplates = templateClaims(binding, manifests);
  const owned = claimsInMember(observation, cluster).filter(
    ({ name, isOwned }) => isOwned && !fromTemplates.some(({ pattern }) => pattern?.test(name)),
  );
  const isListedAsOwned = (volume: Volume) =>
    cluster !== undefined &&
    volume.source === 'independent' &&
    owned.some(({ name }) => name === volume.claim);
  return [
    ...(bindsData(binding) ? [{ source: 'self', name: describeWorkloadOf(binding) } as const] : []),
    ...following.map((each): Volume => ({
      source: 'dependency',
      name: describeWorkloadOf(each),
      binding: each,
    })),
    ...claimsWithoutOwner(observation, manifests, following).filter(
      (each) => !isListedAsOwned(each),
    ),
    ...(cluster === undefined
      ? fromTemplates
      : asMemberHasThem(fromTemplates, observation, cluster)),
    ...owned.map(({ name }): Volume => ({ source: 'owned', name: describeClaim(binding, name) })),
  ];
}

/** Those that it has in one cluster or, without one, in any. */
export function volumesOf(observation: Observation, cluster?: string): Volume[] {
  if (!mayHaveVolumes(observation)) return [];
  const manifests =
    cluster === undefined ? allManifests(observation) : presentManifests(observation, cluster);
  return volumesIn(manifests, observation, cluster);
}

export function mayHaveMemberClaims(observation: Observation): boolean {
  return (
    isCustomKind(observation.binding) ||
    volumesOf(observation).some(({ source }) => source !== 'dependency')
  );
}

/** Those that it is to have in a cluster, once its share there has changed. */
export function nextVolumesOf(observation: Observation, cluster: string): Volume[] {
  if (!mayHaveVolumes(observation)) return [];
  const manifest = nextManifest(observation, cluster);
  if (manifest) return volumesIn([manifest], observation);
  const placed = placedManifests(observation);
  const mounted = placed.map((each) => claimsIn(observation.binding, [each]));
  const isCommon = (claim: string) => mounted.every((claims) => claims.includes(claim));
  // If some member does without the other claims, an override adds those, and a new member may too.
  const mayDoWithout = mounted.some((claims) => claims.every(isCommon));
  return volumesIn(placed, observation).filter(
    (volume) => volume.source !== 'independent' || isCommon(volume.claim) || !mayDoWithout,
  );
}

/** Why a volume is only assumed to be there, and to be deleted, if that is so. */
export function assumptionAbout(volume: Volume): string | undefined {
  if (volume.source === 'template') return volume.assumption;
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
