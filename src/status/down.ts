// What to say of a member that is down: what it last reported, and why Karmada moves nothing.
import { workloadOf, type Binding, type Workload } from '../karmada/api/binding.ts';
import { describeTaint, type Taint } from '../karmada/api/cluster.ts';
import type { Copy } from './copy.ts';

/** The workload as a command line names it. */
export function asArguments({ kind, name, namespace }: Omit<Workload, 'apiVersion'>): string {
  return `${kind.toLowerCase()}/${name}${namespace ? ` -n ${namespace}` : ''}`;
}

export function describeStaleReport({
  staleReport,
  replicas,
}: Pick<Copy, 'staleReport' | 'replicas'>): string {
  if (!staleReport) return 'it has never reported';
  const counted = replicas ? `, ${staleReport.ready}/${replicas} ready` : '';
  return `its last report (${staleReport.health}${counted}) is stale`;
}

export function whyItStays(
  binding: Binding,
  cluster: string,
  member: { taints: readonly Taint[] } | undefined,
): string {
  const evict = `\`failover evict ${asArguments(workloadOf(binding))} --cluster ${cluster}\``;
  if (!member) return `Karmada has not taken it off ${cluster}; ${evict} would`;
  const taint = member.taints.find(({ effect }) => effect === 'NoExecute');
  if (!taint) {
    return `Karmada moves nothing, because ${cluster} has no NoExecute taint; ${evict} would, as would such a taint with the Failover feature gate`;
  }
  return `Karmada acts on the taint ${describeTaint(taint)} only with the Failover feature gate, and once the policy stops tolerating it; ${evict} moves it now`;
}
