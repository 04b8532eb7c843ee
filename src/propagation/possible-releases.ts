// The ways in which a control plane may propagate, as far as its version is known.
import { OLDEST_RELEASE, type Release } from '../karmada/api/releases.ts';
import {
  describeKarmadaVersion,
  describeRelease,
  isTooOld,
  releasesOf,
  type KarmadaVersion,
} from '../karmada/api/version.ts';

export interface PossibleRelease {
  /** `v1.16`, or `v1.16.0 to v1.16.4`. */
  name: string;
  release: Release;
}

function patchesOf(
  release: Release,
  version: KarmadaVersion,
): [PossibleRelease, ...PossibleRelease[]] {
  const name = describeRelease(release);
  const latest = { name, release };
  if (!release.earlyPatches || version.newest < release.minor) return [latest];
  const { before, differences } = release.earlyPatches;
  const early = {
    name: `${name}.0 to ${name}.${before - 1}`,
    release: { ...release, ...differences },
  };
  if (version.patch === undefined) return [latest, early];
  return [version.patch < before ? early : latest];
}

/** Answers go by the first: the oldest release that it may be, with its latest fixes. */
export function possibleReleases(version: KarmadaVersion): [PossibleRelease, ...PossibleRelease[]] {
  const [oldest, ...later] = releasesOf(version);
  return [...patchesOf(oldest, version), ...later.flatMap((each) => patchesOf(each, version))];
}

export function oldReleaseUncertainty(
  version: KarmadaVersion,
  lead = 'this goes by the rules of',
): string | undefined {
  return isTooOld(version)
    ? `${lead} ${describeRelease(OLDEST_RELEASE)}, the oldest release that is modelled, and yours is ${describeKarmadaVersion(version)}`
    : undefined;
}
