// The flags that say which scheduler a control plane has.
import { snapshotFlag } from '../../cli/common-flags.ts';
import { flag, type Values } from '../../cli/flags.ts';
import { DEFAULT_GATES, parseFeatureGates } from '../../karmada/api/feature-gates.ts';
import { NEWEST_VERSION, parseKarmadaVersion } from '../../karmada/api/version.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { followVersion } from '../../karmada/fleet/follow-version.ts';
import { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import type { SchedulerModel } from '../../scheduler/model.ts';

export const SCHEDULER_FLAGS = {
  karmadaVersion: flag.custom(
    {
      placeholder: 'VERSION',
      describe: "The control plane's release, if its CRDs do not tell.",
      variable: 'KUBECTL_KARMADA_VERSION',
    },
    parseKarmadaVersion,
  ),
  estimator: flag.optionalBoolean({
    describe: "The scheduler has estimators, so count room from the members' Nodes and Pods.",
    variable: 'KUBECTL_KARMADA_ESTIMATOR',
  }),
  featureGates: flag.custom(
    {
      placeholder: 'NAME=BOOL,...',
      describe: "Karmada's feature gates, where they are not the defaults.",
      variable: 'KUBECTL_KARMADA_FEATURE_GATES',
    },
    parseFeatureGates,
  ),
};

export const MODEL_FLAGS = { snapshot: snapshotFlag, ...SCHEDULER_FLAGS };

export const checkNodesFlag = flag.boolean({
  describe: "Read the members' Nodes and Pods, to find replicas that no node could take.",
});

export type SchedulerFlags = Values<typeof SCHEDULER_FLAGS> & { checkNodes?: boolean };

/** What the flags leave open, the fleet may tell. */
export async function schedulerModelOf(
  fleet: Fleet,
  flags: SchedulerFlags,
): Promise<SchedulerModel> {
  return {
    karmadaVersion: flags.karmadaVersion ?? (await fleet.karmadaVersion()) ?? NEWEST_VERSION,
    gates: flags.featureGates ?? DEFAULT_GATES,
    hasEstimators: flags.estimator ?? (fleet instanceof SnapshotFleet && fleet.hasEstimators),
    checksNodes: flags.checkNodes ?? false,
  };
}

/** For what runs for long: unless a flag states it, `karmadaVersion` follows the control plane. */
export async function longRunningModelOf(
  fleet: Fleet,
  flags: SchedulerFlags,
): Promise<SchedulerModel> {
  const model = await schedulerModelOf(fleet, flags);
  if (flags.karmadaVersion || !(fleet instanceof LiveFleet)) return model;
  const latest = followVersion(fleet, model.karmadaVersion);
  return {
    ...model,
    get karmadaVersion() {
      return latest();
    },
  };
}
