// Which release a control plane is taken to run, and why.
import { Failure } from '../base/errors.ts';
import { NEWEST_RELEASE, OLDEST_RELEASE } from '../karmada/api/releases.ts';
import {
  describeKarmadaVersion,
  describeRelease,
  isTooOld,
  NEWEST_VERSION,
  type KarmadaVersion,
} from '../karmada/api/version.ts';
import { line, type Line } from '../terminal/lines.ts';

type Inferred = KarmadaVersion | Failure | undefined;

function describeInferred(inferred: Inferred): string {
  if (inferred instanceof Failure) return `unknown: ${inferred.message}`;
  if (!inferred) return 'unknown, since nothing shows its release';
  return `${describeKarmadaVersion(inferred)}, since ${inferred.evidence}`;
}

function describeEffect(inferred: Inferred, stated: KarmadaVersion | undefined) {
  if (inferred instanceof Failure && !stated) return undefined;
  const version = stated ?? (inferred instanceof Failure ? undefined : inferred);
  if (!version) {
    return `follow ${describeKarmadaVersion(NEWEST_VERSION)}, unless --karmada-version states another`;
  }
  if (isTooOld(version)) return `follow ${describeRelease(OLDEST_RELEASE)}, and are not exact`;
  if (version.oldest > NEWEST_RELEASE.minor) {
    return `follow ${describeRelease(NEWEST_RELEASE)}, the newest release that is modelled`;
  }
  if (stated) return `follow ${describeKarmadaVersion(stated)}, as you have stated`;
  if (version.oldest === version.newest) return undefined;
  return 'are exact only where those agree, unless --karmada-version states which it is';
}

export function releaseLines(inferred: Inferred, stated: KarmadaVersion | undefined): Line[] {
  const effect = describeEffect(inferred, stated);
  return [
    line(`control plane: ${describeInferred(inferred)}`),
    ...(effect ? [line(`predictions ${effect}`)] : []),
  ];
}
