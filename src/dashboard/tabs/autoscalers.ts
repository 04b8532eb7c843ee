// The dashboard's tab of FederatedHPAs.
import { blocksScaling } from '../../autoscaler/calculator/conditions.ts';
import { explain } from '../../autoscaler/explain/explain.ts';
import { collectInputs, isCanary } from '../../autoscaler/inputs/collect.ts';
import type { MetricsSource } from '../../autoscaler/inputs/metrics-source.ts';
import { autoscalerSchema, type Autoscaler } from '../../autoscaler/schemas.ts';
import { messageOf } from '../../base/errors.ts';
import { compareText } from '../../base/text.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import type { FleetWatches } from '../../karmada/fleet/watches.ts';
import { describeKey } from '../../kube/objects.ts';
import { sparkline } from '../../terminal/chart.ts';
import { line, toned, type Line, type Part } from '../../terminal/lines.ts';
import { autoscalerItem, autoscalerLines, type AutoscalerItem } from '../../views/fhpa-explain.ts';
import { noticeFor } from '../notices.ts';
import {
  cellsOf,
  onEnter,
  pageOf,
  titlesOf,
  type Column,
  type Row,
  type Tab,
} from '../screen/tab.ts';

const PERIOD = 5000;
/** An hour of them. */
const MAX_SAMPLES = 720;
const SPARK_WIDTH = 16;

/** All of the samples, thinned to fit. */
function thinned(samples: number[]): number[] {
  const stride = Math.ceil(samples.length / SPARK_WIDTH);
  return samples.filter((_, index) => (samples.length - 1 - index) % stride === 0);
}

interface AutoscalerRow {
  key: string;
  autoscaler: Autoscaler;
  /** Absent until its members have been read. */
  item: AutoscalerItem | undefined;
  replicaHistory: number[];
}

function replicasCell({ autoscaler, item }: AutoscalerRow): Part {
  if (item?.reported) return `${item.currentReplicas} → ${item.reported.desiredReplicas ?? '?'}`;
  if (item) return `${item.currentReplicas} → ${item.desiredReplicas}`;
  return String(autoscaler.status?.currentReplicas ?? '?');
}

function decidedByCell({ item }: AutoscalerRow): Part {
  const blocked =
    (item?.reported ?? item)?.conditions.find(blocksScaling) ?? item?.recordedFailures[0];
  if (blocked) return toned('bad', blocked.reason ?? '');
  if (item?.reported) return toned('muted', 'what you may not read');
  const winner = item?.metrics.find(({ wins }) => wins);
  return winner && `${winner.name} ${winner.current} of ${winner.target}`;
}

const COLUMNS: Column<AutoscalerRow>[] = [
  { title: 'NAME', cell: ({ key }) => key },
  { title: 'REPLICAS', cell: replicasCell },
  {
    title: 'BOUNDS',
    cell: ({ autoscaler: { spec } }) => `${spec.minReplicas ?? 1}-${spec.maxReplicas}`,
  },
  {
    title: 'HISTORY',
    cell: ({ replicaHistory }) => toned('accent', sparkline(thinned(replicaHistory))),
  },
  { title: 'DECIDED BY', cell: decidedByCell },
];

export function autoscalersTab(watches: FleetWatches, source: MetricsSource): Tab {
  const { objects } = watches.watch({ resource: AUTOSCALERS, schema: autoscalerSchema });
  const { clock } = watches.fleet;
  let samples = new Map<string, number[]>();
  let explained = new Map<string, AutoscalerItem>();
  let problems: string[] = [];
  let shownAt = 0;

  // The counts come from the watch. Members are read only while this tab is shown.
  async function follow(): Promise<void> {
    for (let readAt = 0, sampledAt = 0; ; await clock.sleep(250, watches.signal)) {
      if (objects.size > 0 && clock.now() - sampledAt >= PERIOD) {
        sampledAt = clock.now();
        samples = new Map(
          Array.from(objects, ([key, { status }]) => {
            const replicas = status?.currentReplicas ?? explained.get(key)?.currentReplicas ?? 0;
            return [key, [...(samples.get(key) ?? []), replicas].slice(-MAX_SAMPLES)];
          }),
        );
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

  function explanation(key: string, width: number): Line[] {
    shownAt = clock.now();
    const item = explained.get(key);
    if (item) return autoscalerLines(item, width);
    return (problems.length > 0 ? problems : ['Loading…']).map((text) => line(text));
  }

  function rows(): Row[] {
    shownAt = clock.now();
    const listed = [...objects]
      .filter(([, each]) => !isCanary(each))
      .sort(([a], [b]) => compareText(a, b));
    return listed.map(([key, autoscaler]) => {
      const item = explained.get(key);
      const replicaHistory = samples.get(key) ?? [];
      return {
        key,
        text: key,
        cells: cellsOf(COLUMNS, { key, autoscaler, item, replicaHistory }),
        open: onEnter(pageOf((width) => explanation(key, width))),
      };
    });
  }
  return {
    title: 'Autoscalers',
    columns: titlesOf(COLUMNS),
    rows,
    hints: 'Enter explain',
    notice: () => noticeFor(watches, AUTOSCALERS),
  };
}
