/** The binding, with Karmada's note that it depends on a volume claim of this name. */
export function declaringClaim(binding, name) {
  const { namespace, annotations } = binding.metadata;
  const claims = [{ apiVersion: 'v1', kind: 'PersistentVolumeClaim', namespace, name }];
  const declared = { 'resourcebinding.karmada.io/dependencies': JSON.stringify(claims) };
  return {
    ...binding,
    metadata: { ...binding.metadata, annotations: { ...annotations, ...declared } },
  };
}
