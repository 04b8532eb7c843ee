// Opens the fleet for a command that predicts from bindings.
import type { Warn } from '../../base/errors.ts';
import { listed } from '../../base/text.ts';
import { tuneForFleet } from '../../base/tuning.ts';
import type { Session } from '../../cli/session.ts';
import { describeObject, isLazy } from '../../karmada/api/policy.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { SnapshotFleet } from '../../karmada/fleet/snapshot/snapshot-fleet.ts';
import { unappliedPolicies } from '../../propagation/unapplied.ts';

/** `namespaces` are those that the answer is about, and undefined for all. */
export function warnIfBeyondSnapshot(
  fleet: Fleet,
  namespaces: readonly string[] | undefined,
  warn: Warn,
): void {
  const only = fleet instanceof SnapshotFleet ? fleet.onlyNamespace : undefined;
  if (only && (namespaces?.some((each) => each !== only) ?? true)) {
    warn(`the snapshot has only the namespace ${only}, and what lies outside it is left out`);
  }
}

/** Editing a policy in a snapshot looks like a way to try it out, and is not one. */
export async function openFleet(
  session: Session,
  snapshot: readonly string[],
  { isWatched = false, isForPlan = false, allNamespaces = false } = {},
): Promise<Fleet> {
  tuneForFleet();
  const fleet = await session.fleet(snapshot, { isWatched });
  // A plan checks this later, once it knows which namespaces the change reaches.
  if (!isForPlan) {
    warnIfBeyondSnapshot(
      fleet,
      allNamespaces ? undefined : [fleet.namespace],
      session.printer.warn,
    );
  }
  const unapplied = snapshot.length > 0 ? await unappliedPolicies(fleet) : [];
  // A plan knows that a Lazy policy is ahead of its bindings.
  const names = unapplied.filter((policy) => !isForPlan || !isLazy(policy)).map(describeObject);
  if (names.length > 0) {
    session.printer.warn(
      `in the snapshot, the placement of ${listed(names)} differs from the bindings, and only the bindings count; \`plan -f\` previews an edit`,
    );
  }
  return fleet;
}
