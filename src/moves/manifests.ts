// A workload's manifests, which overrides can make differ from member to member.
import type { JsonObject } from '../base/json.ts';
import { placedClusters, taskFor } from '../karmada/api/binding.ts';
import { collectedStatus, manifestsOf } from '../karmada/api/work.ts';
import { reportFrom } from '../status/copy.ts';
import type { Observation } from './observation.ts';

/** What a cluster's Works hold. */
export const manifestsOn = ({ works }: Observation, cluster: string) =>
  manifestsOf(works.get(cluster));

/** Whether a member has ever accepted one. The binding forgets that while a later edit fails to apply. */
export function wasAppliedOn({ binding, works }: Observation, cluster: string): boolean {
  const work = works.get(cluster);
  const hasReported = work !== undefined && collectedStatus(work) !== undefined;
  return hasReported || reportFrom(binding, cluster)?.applied === true;
}

/** Those of every Work or, without any, the template. Their order does not depend on the binding's. */
export function knownManifests(observation: Observation): JsonObject[] {
  const { works, details } = observation;
  const all = [...works.keys()].sort().flatMap((cluster) => manifestsOn(observation, cluster));
  return all.length === 0 && details?.template ? [details.template] : all;
}

/** What a cluster has. Where that is not known, what it would get, or else all that it may have. */
export function presentManifests(observation: Observation, cluster: string): JsonObject[] {
  const own = manifestsOn(observation, cluster);
  if (own.length > 0) return own;
  const rendered = observation.details?.rendered?.get(cluster);
  return rendered ? [rendered] : knownManifests(observation);
}

/** What a cluster gets when its share changes, as Karmada then applies the overrides anew. */
export function nextManifest(observation: Observation, cluster: string): JsonObject | undefined {
  const { binding, details } = observation;
  // The Work of an evicted copy follows no edit.
  const own = taskFor(binding, cluster) ? undefined : manifestsOn(observation, cluster)[0];
  return details?.rendered?.get(cluster) ?? own;
}

/** Those of the clusters on which it is placed, and which so follow its template. */
export function placedManifests(observation: Observation): JsonObject[] {
  const clusters = placedClusters(observation.binding).toSorted();
  const placed = clusters.flatMap((cluster) => manifestsOn(observation, cluster));
  return placed.length > 0 ? placed : knownManifests(observation);
}

/** What any cluster has, or would get. */
export function allManifests(observation: Observation): JsonObject[] {
  return [...knownManifests(observation), ...(observation.details?.rendered?.values() ?? [])];
}
