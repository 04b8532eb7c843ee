// The rules that Karmada has and that we cannot run: its bundled Lua, and interpreter webhooks.
import { listAt, type Json } from '../../base/json.ts';
import type { Operation } from '../../interpreter/rules.ts';
import type { Release } from '../../karmada/api/releases.ts';
import type { ObjectType } from '../../kube/kinds.ts';
import { groupOf, type KubeObject } from '../../kube/objects.ts';

const SIZE = 'InterpretReplica';
const PARTS = 'InterpretComponent';
const NEEDS = 'InterpretDependency';
const ALL: Operation[] = [SIZE, 'ReviseReplica', NEEDS];

/** Of the operations that shape a binding or a Work, those that the bundled Lua has for each kind. */
const BUNDLED: Record<string, Record<string, Operation[]>> = {
  'apps.kruise.io/v1alpha1': {
    AdvancedCronJob: [NEEDS],
    BroadcastJob: ALL,
    CloneSet: ALL,
    DaemonSet: [NEEDS],
    SidecarSet: [SIZE, NEEDS],
    UnitedDeployment: ALL,
  },
  'apps.kruise.io/v1beta1': { StatefulSet: ALL },
  'argoproj.io/v1alpha1': { Workflow: ALL },
  'batch.volcano.sh/v1alpha1': { Job: [PARTS] },
  'flink.apache.org/v1beta1': { FlinkDeployment: [SIZE, PARTS] },
  'helm.toolkit.fluxcd.io/v2beta1': { HelmRelease: [NEEDS] },
  'kubeflow.org/v1': { Notebook: [SIZE], PyTorchJob: [NEEDS, PARTS], TFJob: [NEEDS, PARTS] },
  'kubeflow.org/v2beta1': { MPIJob: [PARTS] },
  'kustomize.toolkit.fluxcd.io/v1': { Kustomization: [NEEDS] },
  'ray.io/v1': { RayCluster: [PARTS], RayJob: [NEEDS, PARTS], RayService: ALL },
  'source.toolkit.fluxcd.io/v1': { GitRepository: [NEEDS] },
  'source.toolkit.fluxcd.io/v1beta2': {
    Bucket: [NEEDS],
    HelmChart: [NEEDS],
    HelmRepository: [NEEDS],
    OCIRepository: [NEEDS],
  },
  'sparkoperator.k8s.io/v1beta2': { SparkApplication: [PARTS] },
};

function serves(rule: Json, { apiVersion, kind }: ObjectType, operation: Operation): boolean {
  const asked = {
    operations: operation,
    apiGroups: groupOf(apiVersion),
    apiVersions: apiVersion.replace(/.*\//, ''),
    kinds: kind,
  };
  return Object.entries(asked).every(([field, value]) =>
    listAt(rule, field).some((each) => each === '*' || each === value),
  );
}

/** What carries the operation out for the kind, if it is one of these. */
export function unseenRuleFor(
  type: ObjectType,
  operation: Operation,
  webhookConfigurations: readonly KubeObject[],
  release: Release,
): string | undefined {
  const webhook = webhookConfigurations.find((configuration) =>
    listAt(configuration, 'webhooks')
      .flatMap((each) => listAt(each, 'rules'))
      .some((rule) => serves(rule, type, operation)),
  );
  if (webhook) return `the webhook ${webhook.metadata.name}`;
  if (release.unbundledKinds.includes(`${type.apiVersion} ${type.kind}`)) return undefined;
  return BUNDLED[type.apiVersion]?.[type.kind]?.includes(operation) ? 'its bundled Lua' : undefined;
}
