// Tries a member with requests that match nothing, before any workload needs it.
import { catchFailure, Failure } from '../../base/errors.ts';
import type { Runtime } from '../../controller/runtime.ts';
import { isUnanswered, MemberFailure, type MemberReader } from '../../karmada/fleet/member.ts';
import { PODS } from '../../kube/core-resources.ts';
import { POD_METRICS } from '../inputs/metrics-source.ts';

const MATCHES_NOTHING = [{ key: 'kubectl-karmada-probe', operator: 'Exists' }];

/** Logs what the controller may not read. */
export async function checkAccess(
  member: MemberReader,
  { options, signal }: Runtime,
): Promise<void> {
  const { log, namespace } = options;
  const checks = [PODS, POD_METRICS].map(async (resource) => {
    const result = await catchFailure(
      member.list(resource, { namespace, labels: MATCHES_NOTHING, signal }),
    );
    if (result instanceof Failure) {
      log('error', `cannot read ${resource.kind} objects: ${result.message}`, {
        member: member.name,
      });
    }
  });
  await Promise.all(checks);
}

export async function isReachable(
  member: MemberReader,
  { options, signal }: Runtime,
): Promise<boolean> {
  const { namespace } = options;
  const query = { namespace, labels: MATCHES_NOTHING, signal };
  const [pods, metrics] = await Promise.all([
    catchFailure(member.list(PODS, query)),
    catchFailure(member.list(POD_METRICS, query)),
  ]);
  // A metrics API that fails at once holds nobody up.
  if (metrics instanceof MemberFailure && metrics.reason === 'Timeout') return false;
  // Karmada's autoscaler goes through the same proxy, to a member in pull mode too.
  return !isUnanswered(pods, false);
}
