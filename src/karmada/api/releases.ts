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
};

const V1_18: Release = {
  ...V1_19,
  minor: 18,
  signs: [{ field: 'placement.clusterAffinities.overflowAffinities' }],
  restartsAtFirstGroup: false,
};

const V1_17: Release = {
  ...V1_18,
  minor: 17,
  signs: [{ field: 'placement.workloadAffinity' }],
  hasOverflowAffinities: false,
  needsEveryZone: true,
  pairsModelsByPosition: true,
};

const V1_16: Release = {
  ...V1_17,
  minor: 16,
  signs: [{ field: 'replicaRequirements', says: 'resource and scheduling' }],
  shrinksUnselectedClusters: true,
  spreadCrashFixedIn: 3,
};

const V1_15: Release = {
  ...V1_16,
  minor: 15,
  signs: [{ field: 'components' }],
  needsReplicasToBeWorkload: true,
  rounding: 'heaviestFirst',
  spreadCrashFixedIn: 6,
};

export const NEWEST_RELEASE = V1_19;
export const OLDEST_RELEASE = V1_15;

/** Oldest first. */
export const RELEASES = [V1_15, V1_16, V1_17, V1_18, V1_19];
