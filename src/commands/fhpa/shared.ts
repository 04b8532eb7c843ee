import { ALGORITHMS } from '../../autoscaler/defects.ts';
import { LiveSource } from '../../autoscaler/live-source.ts';
import { SavedSource } from '../../autoscaler/saved-source.ts';
import type { Source } from '../../autoscaler/source.ts';
import { flag } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';

export const MEMBER_TIMEOUT = 5000;

export const algorithmFlag = flag.choice(
  {
    describe:
      "Karmada's arithmetic, or the same with its defects mended. Default: what `fhpa run` recorded, or karmada.",
  },
  ALGORITHMS,
);

export async function openSource(snapshot: readonly string[], session: Session): Promise<Source> {
  if (snapshot.length > 0) return new SavedSource(await session.snapshot(snapshot));
  return new LiveSource(await session.karmada(), session.host.signal, MEMBER_TIMEOUT);
}
