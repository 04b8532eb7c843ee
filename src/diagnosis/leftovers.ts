// What a member still holds of workloads that are deleted. Only its Works show those.
import { textAt, withField } from '../base/json.ts';
import { manifestOf, permanentIdOf, templateNamespaceOf } from '../karmada/api/work.ts';
import type { RawObject } from '../kube/objects.ts';
import { idOfObject } from '../propagation/object-map.ts';
import type { StateReader } from '../propagation/state/reader.ts';
import { isChosen, type ResolvedSelection } from '../propagation/state/select.ts';
import { NO_WORKS } from '../propagation/state/state.ts';
import { referenceTo, type Template } from '../propagation/templates.ts';
import type { ClusterStatus } from './cluster-link.ts';
import { imagesIn } from './counts.ts';
import type { WorkloadStatus } from './diagnose.ts';
import type { DiagnosisContext } from './facts.ts';
import { problem, type Problem } from './problem.ts';

/** Karmada's own Works, as for Namespaces, have neither label. */
const BINDING_LABELS = ['resourcebinding', 'clusterresourcebinding'].map(
  (kind) => `${kind}.karmada.io/permanent-id`,
);

function problemOf(work: RawObject, cluster: string, isDown: boolean): Problem {
  if (isDown) {
    const message = `it is deleted, but ${cluster} is down, and may still run it`;
    return problem('ClusterNotReady', 'apply', message);
  }
  if (work.metadata.deletionTimestamp) {
    return problem('Moving', 'apply', `it is being deleted from ${cluster}`);
  }
  const { namespace, name } = work.metadata;
  const hint = `deleting the Work ${namespace}/${name} deletes that copy`;
  return problem('Moving', 'apply', `its binding is gone, and ${cluster} still has it`, hint);
}

function leftoverStatus(
  work: RawObject,
  template: Template,
  cluster: string,
  { clusterState, interpreters }: DiagnosisContext,
): WorkloadStatus {
  const isDown = clusterState !== undefined && !clusterState.members.get(cluster)?.isReady;
  const state = isDown ? 'Unknown' : 'Progressing';
  const problems = [{ ...problemOf(work, cluster, isDown), cluster }];
  const common = { state, desired: 0, ready: 0, problems } as const;
  const copy: ClusterStatus = {
    ...common,
    name: cluster,
    applied: !isDown,
    upToDate: false,
    isLeaving: true,
    images: imagesIn(template),
    rules: [],
  };
  return {
    ...common,
    workload: referenceTo(template),
    clusters: [copy],
    dependencies: [],
    facts: {
      id: idOfObject(template),
      release: interpreters[0].release,
      template,
      isStandIn: true,
      terminating: NO_WORKS,
      references: [],
    },
  };
}

export async function readLeftovers(
  cluster: string,
  choice: ResolvedSelection,
  reader: StateReader,
  context: DiagnosisContext,
): Promise<WorkloadStatus[]> {
  // By ID: an override may rename the object, and a workload that was made again has another ID.
  const boundIds = new Set(reader.state.bindings.values().map((each) => permanentIdOf(each).value));
  const works = await reader.listWorksOf(cluster);
  return works.flatMap((work) => {
    const manifest = manifestOf(work);
    const label = BINDING_LABELS.find((each) => work.metadata.labels?.[each]);
    if (!label || !textAt(manifest, 'metadata', 'name')) return [];
    const template = manifest as Template;
    const isBound = boundIds.has(work.metadata.labels?.[label] ?? '');
    // Only the bindings of the chosen namespace have been read.
    const atHome = withField(template, ['metadata', 'namespace'], templateNamespaceOf(work));
    return !isBound && isChosen(atHome as Template, choice)
      ? leftoverStatus(work, template, cluster, context)
      : [];
  });
}
