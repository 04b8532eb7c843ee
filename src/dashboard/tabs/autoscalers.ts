// The dashboard's tab of FederatedHPAs.
import { blocksScaling } from '../../autoscaler/calculator/conditions.ts';
import { explain } from '../../autoscaler/explain/explain.ts';
import { collectInputs, isCanary } from '../../autoscaler/inputs/collect.ts';
import type { MetricsSource } from '../../autoscaler/inputs/metrics-source.ts';
import { autoscalerSchema } from '../../autoscaler/schemas.ts';
import { messageOf } from '../../base/errors.ts';
import { compareText } from '../../base/text.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import type { FleetWatches } from '../../karmada/fleet/watches.ts';
import { describeKey } from '../../kube/objects.ts';
import { sparkline } from '../../terminal/chart.ts';
import { line, toned } from '../../terminal/lines.ts';
import { autoscalerItem, autoscalerLines, type AutoscalerItem } from '../../views/fhpa-explain.ts';
import { noticeFor } from '../notices.ts';
import type { Row, Tab } from '../screen/tab.ts';

const PERIOD = 5000;
const SPARK_WIDTH = 16;

/** All of the samples, thinned to fit. */
function thinned(samples: number[]): number[] {
  const stride = Math.ceil(samples.length / SPARK_WIDTH);
  return samples.filter((_, index) => (samples.length - 1 - index) % stride === 0);
}

export function autoscalersTab(watches: FleetWatches, source: MetricsSource): Tab {
  const { objects } = watches.watch({ resource: AUTOSCALERS, schema: autoscalerSchema });
  const { clock } = watches.fleet;
  const samples = new Map<string, number[]>();
  let explained = new Map<string, AutoscalerItem>();
  let problems: string[] = [];
  let shownAt = 0;

  // The counts come from the watch. Members are read only while this tab is shown.
  async function follow(): Promise<void> {
    for (let readAt = 0, sampledAt = 0; ; await clock.sleep(250, watches.signal)) {
      if (objects.size > 0 && clock.now() - sampledAt >= PERIOD) {
        sampledAt = clock.now();
        for (const [key, { status }] of objects) {
          samples.set(key, [
            ...(samples.get(key) ?? []),
            status?.currentReplicas ?? explained.get(key)?.currentReplicas ?? 0,
          ]);
        }
      }
      if (clock.now() - shownAt > PERIOD || clock.now() - readAt < PERIOD) continue;
      try {
        const read = await collectInputs(source, watches.namespace);
        explained = new Map(
          read.objects.map((each) => [
            describeKey(each.input.autoscaler.metadata),
            autoscalerItem(explain(each, undefined, clock.now())),
          ]),
        );
        problems = read.failures.map(({ message }) => message);
      } catch (error) {
        [explained, problems] = [new Map<string, AutoscalerItem>(), [messageOf(error)]];
      }
      readAt = clock.now();
    }
  }
  follow().catch((error: unknown) => (problems = [messageOf(error)]));

  function rows(): Row[] {
    shownAt = clock.now();
    const listed = [...objects]
      .filter(([, each]) => !isCanary(each))
      .sort(([a], [b]) => compareText(a, b));
    return listed.map(([key, { spec, status }]) => {
      const item = explained.get(key);
      const blocked = item?.conditions.find(blocksScaling);
      const winner = item?.metrics.find(({ wins }) => wins);
      return {
        key,
        text: key,
        cells: () => [
          key,
          item
            ? `${item.currentReplicas} → ${item.desiredReplicas}`
            : String(status?.currentReplicas ?? '?'),
          `${spec.minReplicas ?? 1}-${spec.maxReplicas}`,
          toned('accent', sparkline(thinned(samples.get(key) ?? []))),
          blocked
            ? toned('bad', blocked.reason ?? '')
            : winner && `${winner.name} ${winner.current} of ${winner.target}`,
        ],
        detail: (width) =>
          item
            ? autoscalerLines(item, width)
            : (problems.length > 0 ? problems : ['Loading…']).map((text) => line(text)),
      };
    });
  }
  return {
    title: 'Autoscalers',
    columns: ['NAME', 'REPLICAS', 'BOUNDS', 'HISTORY', 'DECIDED BY'],
    rows,
    notice: () => noticeFor(watches, AUTOSCALERS),
  };
}
