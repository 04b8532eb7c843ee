// Opens the fleet for a command that predicts from bindings.
import { listed } from '../../base/text.ts';
import type { Session } from '../../cli/session.ts';
import { describeObject, isLazy } from '../../karmada/api/policy.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import { unappliedPolicies } from '../../propagation/unapplied.ts';

/** Editing a policy in a snapshot looks like a way to try it out, and is not one. */
export async function openFleet(
  session: Session,
  snapshot: readonly string[],
  { isWatched = false, isForPlan = false } = {},
): Promise<Fleet> {
  const fleet = await session.fleet(snapshot, { isWatched });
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
