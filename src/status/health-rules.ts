// Whether Karmada can tell a kind's health. Without a rule, it calls every applied copy Healthy.
import { textAt } from '../base/json.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { releasesOf, type KarmadaVersion } from '../karmada/api/version.ts';
import type { KubeObject } from '../kube/objects.ts';

/** The kinds for which the newest release ships a rule. It applies each to that very apiVersion only. */
const BUNDLED: Record<string, string[]> = {
  v1: ['PersistentVolumeClaim', 'Pod', 'Service'],
  'apps/v1': ['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'],
  'apps.kruise.io/v1alpha1': [
    'BroadcastJob',
    'CloneSet',
    'DaemonSet',
    'SidecarSet',
    'UnitedDeployment',
  ],
  'apps.kruise.io/v1beta1': ['StatefulSet'],
  'argoproj.io/v1alpha1': ['Workflow'],
  'batch.volcano.sh/v1alpha1': ['Job'],
  'flink.apache.org/v1beta1': ['FlinkDeployment'],
  'helm.toolkit.fluxcd.io/v2beta1': ['HelmRelease'],
  'kubeflow.org/v1': ['Notebook', 'PyTorchJob', 'TFJob'],
  'kubeflow.org/v2beta1': ['MPIJob'],
  'kustomize.toolkit.fluxcd.io/v1': ['Kustomization'],
  'kyverno.io/v1': ['ClusterPolicy', 'Policy'],
  'networking.k8s.io/v1': ['Ingress'],
  'policy/v1': ['PodDisruptionBudget'],
  'ray.io/v1': ['RayCluster', 'RayJob', 'RayService'],
  'source.toolkit.fluxcd.io/v1': ['GitRepository'],
  'source.toolkit.fluxcd.io/v1beta2': ['Bucket', 'HelmChart', 'HelmRepository', 'OCIRepository'],
  'sparkoperator.k8s.io/v1beta2': ['SparkApplication'],
};

/** An interpreter webhook's rule shows only once it has called a copy Unhealthy. */
export function hasHealthRule(
  { spec, status }: Binding,
  customizations: readonly KubeObject[],
  version: KarmadaVersion,
): boolean {
  const { apiVersion, kind } = spec.resource;
  const isBundled =
    BUNDLED[apiVersion]?.includes(kind) === true &&
    releasesOf(version).every(
      ({ unbundledKinds }) => !unbundledKinds.includes(`${apiVersion} ${kind}`),
    );
  const isCustomized = (each: KubeObject) =>
    textAt(each, 'spec', 'target', 'apiVersion') === apiVersion &&
    textAt(each, 'spec', 'target', 'kind') === kind &&
    textAt(each, 'spec', 'customizations', 'healthInterpretation', 'luaScript') !== undefined;
  return (
    isBundled ||
    customizations.some(isCustomized) ||
    (status?.aggregatedStatus ?? []).some(({ health }) => health === 'Unhealthy')
  );
}
