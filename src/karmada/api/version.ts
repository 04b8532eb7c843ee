// Which release of Karmada a control plane runs, as far as that is known.
import { Failure } from '../../base/errors.ts';
import { remembered } from '../../base/memo.ts';
import { NEWEST_RELEASE, OLDEST_RELEASE, RELEASES, type Release } from './releases.ts';

/** Somewhere from v1.OLDEST to v1.NEWEST. */
export interface KarmadaVersion {
  oldest: number;
  newest: number;
  /** Only a user can tell it. */
  patch?: number;
  /** What it was inferred from. Absent if it was stated or assumed. */
  evidence?: string;
}

/** What is assumed where nothing tells. */
export const NEWEST_VERSION: KarmadaVersion = {
  oldest: NEWEST_RELEASE.minor,
  newest: NEWEST_RELEASE.minor,
};

export function parseKarmadaVersion(text: string): KarmadaVersion {
  const [, minor, patch] = /^v?1\.(\d+)(?:\.(\d+)(?:[-+].*)?)?$/.exec(text) ?? [];
  if (minor === undefined) throw new Failure(`"${text}" is not a Karmada release, such as v1.18`);
  const version = { oldest: Number(minor), newest: Number(minor) };
  return patch === undefined ? version : { ...version, patch: Number(patch) };
}

export const describeRelease = ({ minor }: Pick<Release, 'minor'>) => `v1.${minor}`;

/** `v1.18`, `v1.18.2` or `v1.15 to v1.16`. */
export function describeKarmadaVersion({ oldest, newest, patch }: KarmadaVersion): string {
  if (oldest !== newest) return `v1.${oldest} to v1.${newest}`;
  return patch === undefined ? `v1.${oldest}` : `v1.${oldest}.${patch}`;
}

type Releases = readonly [Release, ...Release[]];

/** The releases that it may be, oldest first. One that is not modelled counts as the nearest. */
export const releasesOf = remembered(({ oldest, newest }: KarmadaVersion): Releases => {
  const [first, ...others] = RELEASES.filter(({ minor }) => oldest <= minor && minor <= newest);
  if (first) return [first, ...others];
  return [newest < OLDEST_RELEASE.minor ? OLDEST_RELEASE : NEWEST_RELEASE];
});

export const isTooOld = ({ oldest }: KarmadaVersion) => oldest < OLDEST_RELEASE.minor;
