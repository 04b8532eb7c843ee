// Karmada's first stage: a policy claims a template, and its placement is copied to the binding.
import type { Binding } from '../karmada/api/binding.ts';

const CLAIM_LABELS = [
  'propagationpolicy.karmada.io/permanent-id',
  'clusterpropagationpolicy.karmada.io/permanent-id',
  'binding.karmada.io/managed-by',
];

/** False for a binding that its policy has let go, and for one that is only a dependency. */
export function isClaimed({ metadata, spec }: Binding): boolean {
  return spec.placement !== undefined && CLAIM_LABELS.some((label) => metadata.labels?.[label]);
}
