// What is still on a member after a drain.
import { evictionFrom } from '../failover/protocol/eviction.ts';
import { describeWorkloadOf, isPlacedOn, type Binding } from '../karmada/api/binding.ts';
import { pinsOn, usersOn } from '../karmada/api/pins.ts';
import { isHeldOn } from '../moves/holds.ts';
import { indent, line, type Line } from '../terminal/lines.ts';

const MAX_NAMED = 20;

function reasonToBeOn(binding: Binding, cluster: string): string | undefined {
  const eviction = evictionFrom(binding, cluster);
  if (isPlacedOn(binding, cluster)) return 'still placed there';
  if (eviction && !eviction.progress.purged) return 'its old copy';
  if (isHeldOn(binding, cluster)) return 'old replicas, which an open move holds';
  if (pinsOn(binding).some((pin) => pin.cluster === cluster)) return 'kept by a pin';
  return usersOn(binding, cluster).length > 0 ? 'a dependency of what remains' : undefined;
}

export function remainsLines(
  bindings: readonly Binding[],
  cluster: string,
  namespace: string | undefined,
): Line[] {
  const remains = bindings.flatMap((binding) => {
    const reason = reasonToBeOn(binding, cluster);
    const left = evictionFrom(binding, cluster)?.progress.leftClaims ?? [];
    const own = reason ? [`${describeWorkloadOf(binding)} (${reason})`] : [];
    return [...own, ...left.map((claim) => `${claim} (made by the member)`)];
  });
  const place = `on ${cluster}${namespace ? `, in namespace ${namespace}` : ''}`;
  if (remains.length === 0) return [line(`Nothing that Karmada propagates remains ${place}.`)];
  const more = remains.length > MAX_NAMED ? [`and ${remains.length - MAX_NAMED} more`] : [];
  const shown = [...remains.toSorted().slice(0, MAX_NAMED), ...more];
  return [line(`What remains ${place}:`), ...indent(shown.map((each) => line(each)))];
}
