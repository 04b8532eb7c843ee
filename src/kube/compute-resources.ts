// The names of resources that a pod can request, such as cpu and nvidia.com/gpu.
import { isLabelKey } from './labels.ts';

const STANDARD = /^(cpu|memory|pods|ephemeral-storage)$|^(hugepages|attachable-volumes)-/;

/** Whether Kubernetes accounts for a resource of this name when it places a pod. */
export function isCountedResource(name: string): boolean {
  if (STANDARD.test(name) || name.includes('kubernetes.io/')) return true;
  return name.includes('/') && !name.startsWith('requests.') && isLabelKey(name);
}

/** A warning for an amount of bytes that is written with `m`, which means thousandths. */
export function fractionalBytes(
  amounts: Readonly<Record<string, unknown>> = {},
): string | undefined {
  for (const [resource, amount] of Object.entries(amounts)) {
    const [, digits] = /^(\d+)m$/.exec(String(amount)) ?? [];
    if (digits === undefined || !/memory|storage|hugepages/.test(resource)) continue;
    return `${resource}: ${digits}m is ${Number(digits) / 1000} bytes, since m means milli; mebibytes are written ${digits}Mi`;
  }
  return undefined;
}
