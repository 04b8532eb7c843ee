// Logs at start what the controller may not read in a member, before any workload needs it.
import { catchFailure, Failure } from '../../base/errors.ts';
import type { Runtime } from '../../controller/runtime.ts';
import type { MemberReader } from '../../karmada/fleet/member.ts';
import { PODS } from '../../kube/core-resources.ts';
import { POD_METRICS } from '../inputs/metrics-source.ts';

const MATCHES_NOTHING = [{ key: 'kubectl-karmada-probe', operator: 'Exists' }];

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
