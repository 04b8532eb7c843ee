// How Karmada's releases differ. Each entry has the one after it as its base, so a new release goes
// on top: give it every field, and leave in the entry below it what it has changed.

/** Something in the published schema of a ResourceBinding's spec. */
export interface Sign {
  /** The path of a field. Alone, the sign is that the field exists. */
  field: string;
  /** Words of its description. */
  says?: string;
  /** A value that it no longer allows. */
  refuses?: string;
}

export interface Release {
  /** Karmada v1.MINOR. */
  minor: number;
  /** Any one of them shows this release or a later one. */
  signs: Sign[];

  // The scheduler.
  /** Whether a fresh scheduling starts at the first affinity group, or at the one last used. */
  restartsAtFirstGroup: boolean;
  hasOverflowAffinities: boolean;
  /** Whether `zone In` needs all of a cluster's zones to be listed, or any one. */
  needsEveryZone: boolean;
  /** Whether resource models are counted as in estimate/positional-models.ts. */
  pairsModelsByPosition: boolean;
  /** Whether a cluster that is no longer selected keeps a share when a workload shrinks. */
  shrinksUnselectedClusters: boolean;
  /** Whether only replicas make a workload, whatever its requirements and components. */
  needsReplicasToBeWorkload: boolean;
  rounding: 'webster' | 'heaviestFirst';
  /** Before this patch, a Duplicated binding that one region, zone or provider cannot hold crashes it. */
  spreadCrashFixedIn?: number;

  // What a policy may say.
  hasWorkloadAffinity: boolean;
  /** Whether the purge modes Immediately and Graciously stand for Directly and Gracefully. */
  hasOldPurgeModes: boolean;
  refusesForeignSelectors: boolean;
  /** Tolerations with `Lt` or `Gt`. Where they are accepted, they tolerate nothing. */
  refusesComparingTolerations: boolean;
  /** One with neither `json` nor `yaml`. Where it is accepted, it empties its field. */
  refusesEmptyFieldOverriders: boolean;

  // From a template to its Works.
  /** Whether any write to a policy wakes its templates, or only one to its spec. */
  wakesOnPolicyMetadata: boolean;
  /** Whether the gate PriorityBasedScheduling is on by default. */
  honoursSchedulePriority: boolean;
  /** Whether a shared dependency combines its parents' settings, or takes the last writer's. */
  combinesParentSettings: boolean;
  /** Whether, of a workload's dependencies of one kind, only the first wakes it when edited. */
  watchesOnlyFirstDependency: boolean;
  /** Whether a binding that has requirements or components, and no replicas, is revised to its share. */
  revisesWithoutReplicas: boolean;
  /** Whether a Job's completions go to its targets in the order of the division, whoever they were meant for. */
  pairsCompletionsByPosition: boolean;

  // Interpreter rules.
  /** Their replicas and dependencies. Their health has always been known. */
  interpretsReplicaSets: boolean;
  /** The kinds for which only later releases bundle Lua, each as `ray.io/v1 RayJob`. */
  unbundledKinds: string[];

  /** How its patches before this one differ. */
  earlyPatches?: { before: number; differences: Partial<Release> };
}

const V1_19: Release = {
  minor: 19,
  signs: [
    { field: 'clusters.components' },
    { field: 'gracefulEvictionTasks.purgeMode', refuses: 'Graciously' },
  ],
  restartsAtFirstGroup: true,
  hasOverflowAffinities: true,
  needsEveryZone: false,
  pairsModelsByPosition: false,
  shrinksUnselectedClusters: false,
  needsReplicasToBeWorkload: false,
  rounding: 'webster',
  hasWorkloadAffinity: true,
  hasOldPurgeModes: false,
  refusesForeignSelectors: true,
  refusesComparingTolerations: true,
  refusesEmptyFieldOverriders: true,
  wakesOnPolicyMetadata: false,
  honoursSchedulePriority: true,
  combinesParentSettings: true,
  watchesOnlyFirstDependency: false,
  revisesWithoutReplicas: true,
  pairsCompletionsByPosition: false,
  interpretsReplicaSets: true,
  unbundledKinds: [],
};

const V1_18: Release = {
  ...V1_19,
  minor: 18,
  signs: [{ field: 'placement.clusterAffinities.overflowAffinities' }],
  restartsAtFirstGroup: false,
  hasOldPurgeModes: true,
  honoursSchedulePriority: false,
};

const V1_17: Release = {
  ...V1_18,
  minor: 17,
  signs: [{ field: 'placement.workloadAffinity' }],
  hasOverflowAffinities: false,
  needsEveryZone: true,
  pairsModelsByPosition: true,
  refusesComparingTolerations: false,
  refusesEmptyFieldOverriders: false,
  wakesOnPolicyMetadata: true,
  earlyPatches: { before: 2, differences: { pairsCompletionsByPosition: true } },
};

const V1_16: Release = {
  ...V1_17,
  minor: 16,
  signs: [{ field: 'replicaRequirements', says: 'resource and scheduling' }],
  shrinksUnselectedClusters: true,
  spreadCrashFixedIn: 3,
  hasWorkloadAffinity: false,
  refusesForeignSelectors: false,
  revisesWithoutReplicas: false,
  unbundledKinds: ['ray.io/v1 RayService'],
  earlyPatches: { before: 5, differences: { pairsCompletionsByPosition: true } },
};

const V1_15: Release = {
  ...V1_16,
  minor: 15,
  signs: [{ field: 'components' }],
  needsReplicasToBeWorkload: true,
  rounding: 'heaviestFirst',
  spreadCrashFixedIn: 6,
  combinesParentSettings: false,
  pairsCompletionsByPosition: true,
  interpretsReplicaSets: false,
  unbundledKinds: [
    ...V1_16.unbundledKinds,
    'batch.volcano.sh/v1alpha1 Job',
    'kubeflow.org/v1 Notebook',
    'kubeflow.org/v1 PyTorchJob',
    'kubeflow.org/v1 TFJob',
    'kubeflow.org/v2beta1 MPIJob',
    'ray.io/v1 RayCluster',
    'ray.io/v1 RayJob',
    'sparkoperator.k8s.io/v1beta2 SparkApplication',
  ],
  earlyPatches: { before: 3, differences: { watchesOnlyFirstDependency: true } },
};

export const NEWEST_RELEASE = V1_19;
export const OLDEST_RELEASE = V1_15;

/** Oldest first. */
export const RELEASES = [V1_15, V1_16, V1_17, V1_18, V1_19];
