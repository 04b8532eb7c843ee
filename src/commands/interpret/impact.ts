// Shows what new rules would do to live workloads, for `rules diff` and `interpret --edit`.
import type { Channel } from '../../cli/printer.ts';
import type { Session } from '../../cli/session.ts';
import type { Customization } from '../../interpreter/customization.ts';
import { isUnreadable, measureImpact, type KindImpact } from '../../interpreter/impact/measure.ts';
import type { Runner } from '../../interpreter/runner.ts';
import { baselineNotices, impactLines } from '../../views/rules-diff.ts';

interface Showing {
  runner: Runner;
  /** Absent for every namespace. */
  namespace?: string;
  /** Without one, only notices and failures are printed. */
  channel: Channel | undefined;
}

export async function showImpact(
  proposed: Customization[],
  { runner, namespace, channel }: Showing,
  session: Session,
): Promise<KindImpact[]> {
  const { printer, host } = session;
  const fleet = await session.karmada();
  const impacts: KindImpact[] = [];
  for await (const impact of measureImpact(proposed, { runner, fleet, namespace, host })) {
    impacts.push(impact);
    const isShown = !isUnreadable(impact);
    const notices = isShown ? baselineNotices(impact) : [];
    for (const { level, message } of notices) printer[level](message);
    for (const failure of impact.failures) printer.failure(failure);
    if (isShown && channel) await printer.lines(channel, impactLines(impact));
  }
  return impacts;
}
