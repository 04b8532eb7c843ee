// What the fhpa commands have in common.
import { ALGORITHMS } from '../../autoscaler/calculator/defects.ts';
import { sourceOf } from '../../autoscaler/inputs/source-of.ts';
import type { MetricsSource } from '../../autoscaler/inputs/metrics-source.ts';
import { flag } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';

export const algorithmFlag = flag.choice(
  {
    describe:
      "Karmada's arithmetic, or the same with its defects fixed. Default: what `fhpa run` recorded, or karmada.",
  },
  ALGORITHMS,
);

export async function openSource(
  snapshot: readonly string[],
  session: Session,
): Promise<MetricsSource> {
  return sourceOf(await session.fleet(snapshot), session.host.signal);
}
