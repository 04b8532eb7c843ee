// The rules that Karmada's newest release comes with. Each is for that very apiVersion only.
import { fieldAt } from '../../base/json.ts';
import type { ObjectType } from '../../kube/kinds.ts';

type Operation =
  | 'Retain'
  | 'InterpretReplica'
  | 'InterpretComponent'
  | 'ReviseReplica'
  | 'InterpretStatus'
  | 'AggregateStatus'
  | 'InterpretHealth'
  | 'InterpretDependency';

/** Compiled in, or Lua that Karmada bundles for other projects' kinds. */
export type Origin = 'built-in' | 'bundled';

const RETAIN = 'Retain';
const SIZE = 'InterpretReplica';
const PARTS = 'InterpretComponent';
const REVISE = 'ReviseReplica';
const REFLECT = 'InterpretStatus';
const SUM = 'AggregateStatus';
const HEALTH = 'InterpretHealth';
const NEEDS = 'InterpretDependency';

const STATUS: Operation[] = [REFLECT, SUM, HEALTH];
const REPLICATED: Operation[] = [SIZE, REVISE, ...STATUS, NEEDS];
const FLUX: Operation[] = [RETAIN, ...STATUS, NEEDS];
const JOB_OF_PARTS: Operation[] = [PARTS, SUM, HEALTH, NEEDS];

type Table = Record<string, Record<string, Operation[]>>;

const BUILT_IN: Table = {
  v1: {
    PersistentVolume: [RETAIN, SUM],
    PersistentVolumeClaim: [RETAIN, SUM, HEALTH],
    Pod: [RETAIN, SIZE, SUM, HEALTH, NEEDS],
    Secret: [RETAIN],
    Service: [RETAIN, ...STATUS],
    ServiceAccount: [RETAIN],
  },
  'apps/v1': {
    DaemonSet: [...STATUS, NEEDS],
    Deployment: [RETAIN, ...REPLICATED],
    ReplicaSet: REPLICATED,
    StatefulSet: REPLICATED,
  },
  'autoscaling/v2': { HorizontalPodAutoscaler: [REFLECT, SUM] },
  'batch/v1': { CronJob: [SUM, NEEDS], Job: [RETAIN, SIZE, REVISE, REFLECT, SUM, NEEDS] },
  'multicluster.x-k8s.io/v1alpha1': { ServiceImport: [NEEDS] },
  'networking.k8s.io/v1': { Ingress: [...STATUS, NEEDS] },
  'policy/v1': { PodDisruptionBudget: STATUS },
};

const BUNDLED: Table = {
  'apps.kruise.io/v1alpha1': {
    AdvancedCronJob: [SUM, NEEDS],
    BroadcastJob: [RETAIN, ...REPLICATED],
    CloneSet: REPLICATED,
    DaemonSet: [...STATUS, NEEDS],
    SidecarSet: [RETAIN, SIZE, ...STATUS, NEEDS],
    UnitedDeployment: REPLICATED,
  },
  'apps.kruise.io/v1beta1': { StatefulSet: REPLICATED },
  'argoproj.io/v1alpha1': { Workflow: [RETAIN, SIZE, REVISE, HEALTH, NEEDS] },
  'batch.volcano.sh/v1alpha1': { Job: [PARTS, ...STATUS] },
  'flink.apache.org/v1beta1': { FlinkDeployment: [SIZE, PARTS, ...STATUS] },
  'helm.toolkit.fluxcd.io/v2beta1': { HelmRelease: FLUX },
  'kubeflow.org/v1': { Notebook: [SIZE, ...STATUS], PyTorchJob: JOB_OF_PARTS, TFJob: JOB_OF_PARTS },
  'kubeflow.org/v2beta1': { MPIJob: [PARTS, ...STATUS] },
  'kustomize.toolkit.fluxcd.io/v1': { Kustomization: FLUX },
  'kyverno.io/v1': { ClusterPolicy: STATUS, Policy: STATUS },
  'ray.io/v1': {
    RayCluster: [PARTS, SUM, HEALTH],
    RayJob: JOB_OF_PARTS,
    RayService: [SIZE, REVISE, SUM, HEALTH, NEEDS],
  },
  'source.toolkit.fluxcd.io/v1': { GitRepository: FLUX },
  'source.toolkit.fluxcd.io/v1beta2': {
    Bucket: FLUX,
    HelmChart: FLUX,
    HelmRepository: FLUX,
    OCIRepository: FLUX,
  },
  'sparkoperator.k8s.io/v1beta2': { SparkApplication: [PARTS, ...STATUS] },
};

export function shippedRule(
  { apiVersion, kind }: ObjectType,
  operation: Operation,
): Origin | undefined {
  const isIn = (table: Table) => {
    const operations = fieldAt(table, apiVersion, kind);
    return Array.isArray(operations) && operations.includes(operation);
  };
  if (isIn(BUILT_IN)) return 'built-in';
  return isIn(BUNDLED) ? 'bundled' : undefined;
}
