// The names of resources that a pod can request, such as cpu and nvidia.com/gpu.
import { isLabelKey } from './labels.ts';

const STANDARD = /^(cpu|memory|pods|ephemeral-storage)$|^(hugepages|attachable-volumes)-/;

/** Whether Kubernetes accounts for a resource of this name when it places a pod. */
export function isCountedResource(name: string): boolean {
  if (STANDARD.test(name) || name.includes('kubernetes.io/')) return true;
  return name.includes('/') && !name.startsWith('requests.') && isLabelKey(name);
}
