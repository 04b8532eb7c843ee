// `render`: members' manifests as YAML, as files, as items, or against their template.
import { groupBy } from '../../base/collections.ts';
import type { JsonObject } from '../../base/json.ts';
import { describeWorkload } from '../../karmada/api/binding.ts';
import { groupOf } from '../../kube/objects.ts';
import type { RenderedManifest } from '../../plan/rendered.ts';
import { escapeLine } from '../../terminal/escape.ts';
import { indent, line, textOf, toned, type Line } from '../../terminal/lines.ts';
import { differenceItem, type DifferenceItem } from '../diff.ts';
import type { WorkloadItem } from '../move.ts';
import {
  asYaml,
  changedFields,
  manifestDiff,
  showingFor,
  shown,
  shownPair,
  type Showing,
} from './manifests.ts';

export interface RenderedItem {
  workload: WorkloadItem;
  cluster: string;
  manifest: JsonObject;
  /** From the template to the manifest, in order. */
  steps: { cause: string; changes: DifferenceItem[] }[];
}

export function renderedItem(
  { workload, cluster, manifest, steps }: RenderedManifest,
  display: Showing,
): RenderedItem {
  const showing = showingFor(workload, display);
  return {
    workload,
    cluster,
    manifest: shown(manifest, showing),
    steps: steps.map((step) => ({
      cause: step.cause,
      changes: changedFields(shownPair(step, showing)).map(differenceItem),
    })),
  };
}

export function renderedYaml(
  { workload, cluster, manifest }: RenderedManifest,
  display: Showing,
): string {
  const showing = showingFor(workload, display);
  return `---\n# Cluster: ${escapeLine(cluster)}\n${asYaml(shown(manifest, showing))}`;
}

/** No name can lead out of the folder, or collide with another. */
const asFileName = (name: string) =>
  encodeURIComponent(name).replace(/^\.|[_*]/g, (each) => `%${each.charCodeAt(0).toString(16)}`);

/** The cluster's folder, and `shop_deployment.apps_web.yaml`. */
export function fileOf({ workload, cluster }: RenderedManifest): [folder: string, file: string] {
  const { apiVersion, kind, namespace, name } = workload;
  const type = [kind.toLowerCase(), groupOf(apiVersion)].filter(Boolean).join('.');
  const parts = [namespace, type, name].filter((part) => part !== undefined);
  return [asFileName(cluster), `${parts.map(asFileName).join('_')}.yaml`];
}

function stepLines({ steps }: RenderedManifest, showing: Showing): Line[] {
  if (steps.length === 0) return [line(toned('muted', 'the same as the template'))];
  return steps.flatMap((step) => [
    line(toned('accent', `${step.cause}:`)),
    ...indent(manifestDiff(shownPair(step, showing))),
  ]);
}

/** Clusters that get the same changes are shown together. */
export function renderedDiff(manifests: readonly RenderedManifest[], showing: Showing): Line[] {
  const pages = manifests.map((each) => ({
    ...each,
    title: describeWorkload(each.workload),
    lines: stepLines(each, showingFor(each.workload, showing)),
  }));
  const groups = groupBy(pages, ({ title, lines }) => [title, ...lines.map(textOf)].join('\n'));
  return [...groups.values()].flatMap((group, index) => [
    ...(index > 0 ? [[]] : []),
    line(toned('strong', group[0].title), ` in ${group.map(({ cluster }) => cluster).join(', ')}`),
    ...indent(group[0].lines),
  ]);
}
