// The claims that a member makes for each replica of a workload, and whether it would delete them.
import type { JsonObject } from '../base/json.ts';
import { describeWorkloadOf, workloadOf, type Binding } from '../karmada/api/binding.ts';
import { describeClaim, storageOf, type Storage } from '../karmada/api/storage.ts';
import { applyRefusalOf, asInMember } from '../karmada/api/work.ts';
import { reportFrom } from '../status/copy.ts';
import { isDispatchingSuspended } from './holds.ts';
import { wasAppliedOn } from './manifests.ts';
import type { MemberClaim, Observation } from './observation.ts';

export interface TemplateClaims {
  source: 'template';
  name: string;
  pattern?: RegExp;
  storage: Pick<Storage, 'whenDeleted' | 'whenScaled'>;
  /** Why its retention is only assumed. */
  assumption?: string;
}

const DELETES = { whenDeleted: 'Delete', whenScaled: 'Delete' } as const;

export function templateClaims(binding: Binding, manifests: JsonObject[]): TemplateClaims[] {
  if (manifests.length === 0 && binding.spec.resource.kind === 'StatefulSet') {
    const name = `any volume claim of ${describeWorkloadOf(binding)}`;
    const assumption = 'its manifest is not known here';
    return [{ source: 'template', name, storage: DELETES, assumption }];
  }
  const volumes = new Map<string, TemplateClaims>();
  for (const manifest of manifests) {
    const storage = storageOf(manifest);
    for (const template of storage.claimTemplates) {
      const prefix = `${template}-${asInMember(workloadOf(binding), manifest).name}`;
      volumes.set(`${prefix} ${storage.whenDeleted} ${storage.whenScaled}`, {
        source: 'template',
        name: describeClaim(binding, `${prefix}-*`),
        pattern: new RegExp(`^${prefix.replaceAll('.', '\\.')}-[^-]+$`),
        storage,
      });
    }
  }
  return [...volumes.values()];
}

/** Why the object in a member may not be the one that the check has read, if it may not. */
function doubtAbout({ binding, works }: Observation, cluster: string): string | undefined {
  const report = reportFrom(binding, cluster);
  const isRefused =
    applyRefusalOf(works.get(cluster)) ?? (!report?.applied && report?.appliedMessage);
  if (isRefused) return `${cluster} has refused its latest manifest`;
  return isDispatchingSuspended(binding, cluster)
    ? `dispatching to ${cluster} is suspended`
    : undefined;
}

/** A StatefulSet has claims as soon as it has pods, so a member without them has never run it. */
function isNeverMadeIn(
  { pattern }: TemplateClaims,
  observation: Observation,
  cluster: string,
): boolean {
  const { binding, details } = observation;
  const claims = details?.memberClaims.get(cluster);
  if (!claims || !pattern || details?.areOverridesUnknown) return false;
  if (binding.spec.resource.kind !== 'StatefulSet') return false;
  return !wasAppliedOn(observation, cluster) && !claims.some(({ name }) => pattern.test(name));
}

/** A member acts on its own object, and shows `whenDeleted: Delete` by making that the claims' owner. */
function withMemberRetention(
  volume: TemplateClaims,
  observation: Observation,
  cluster: string,
): TemplateClaims {
  const { storage, pattern } = volume;
  if (observation.details?.areOverridesUnknown) {
    return {
      ...volume,
      storage: DELETES,
      assumption: 'neither its Works nor its overrides can be read',
    };
  }
  if (storage.whenDeleted === 'Delete') return volume;
  const deleting = { ...volume, storage: { ...storage, whenDeleted: 'Delete' } } as const;
  const claims = observation.details?.memberClaims.get(cluster);
  const isItsOwn = ({ name, isOwned }: MemberClaim) => isOwned && pattern?.test(name);
  if (claims) return claims.some(isItsOwn) ? deleting : volume;
  const assumption = doubtAbout(observation, cluster);
  return assumption ? { ...deleting, assumption } : volume;
}

export function asMemberHasThem(
  volumes: TemplateClaims[],
  observation: Observation,
  cluster: string,
): TemplateClaims[] {
  return volumes
    .filter((volume) => !isNeverMadeIn(volume, observation, cluster))
    .map((volume) => withMemberRetention(volume, observation, cluster));
}
