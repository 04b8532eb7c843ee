// A claim: the labels and annotations by which a policy holds a template and its binding.
import type { Binding, PolicyReference } from '../karmada/api/binding.ts';
import type { Policy } from '../karmada/api/policy.ts';
import { POLICIES } from '../karmada/api/resources.ts';
import { apiVersionOf, type KubeObject } from '../kube/objects.ts';
import { idOf, type ObjectId } from './object-map.ts';

const POLICY_ID = 'propagationpolicy.karmada.io/permanent-id';
const POLICY_NAME = 'propagationpolicy.karmada.io/name';
const POLICY_NAMESPACE = 'propagationpolicy.karmada.io/namespace';
const CLUSTER_POLICY_ID = 'clusterpropagationpolicy.karmada.io/permanent-id';
const CLUSTER_POLICY_NAME = 'clusterpropagationpolicy.karmada.io/name';

/** The labels and annotations in which a claim is written. */
export const CLAIM_KEYS = [
  POLICY_ID,
  POLICY_NAME,
  POLICY_NAMESPACE,
  CLUSTER_POLICY_ID,
  CLUSTER_POLICY_NAME,
];

// Before v1.8 the label held the policy's name.
const CLAIM_LABELS = [
  POLICY_ID,
  CLUSTER_POLICY_ID,
  POLICY_NAME,
  CLUSTER_POLICY_NAME,
  'binding.karmada.io/managed-by',
];

/** False for a binding that its policy has let go, and for one that is only a dependency. */
export function isClaimed({ metadata, spec }: Binding): boolean {
  return spec.placement !== undefined && CLAIM_LABELS.some((label) => metadata.labels?.[label]);
}

/** The claim that is written on a template or a binding. */
export function claimOn({ metadata }: KubeObject): PolicyReference | undefined {
  const { labels = {}, annotations = {} } = metadata;
  const name = (labels[POLICY_ID] && annotations[POLICY_NAME]) ?? labels[POLICY_NAME];
  const namespace = annotations[POLICY_NAMESPACE] ?? labels[POLICY_NAMESPACE];
  if (name && namespace) return { kind: 'PropagationPolicy', namespace, name };
  const clusterWide =
    (labels[CLUSTER_POLICY_ID] && annotations[CLUSTER_POLICY_NAME]) ?? labels[CLUSTER_POLICY_NAME];
  return clusterWide ? { kind: 'ClusterPropagationPolicy', name: clusterWide } : undefined;
}

export function idOfPolicy({
  kind,
  namespace,
  name,
}: {
  kind: string;
  namespace?: string;
  name: string;
}): ObjectId {
  return idOf({ apiVersion: apiVersionOf(POLICIES), kind, namespace, name });
}

export function isClaimedBy(object: KubeObject, { kind, metadata }: KubeObject): boolean {
  const claim = claimOn(object);
  return (
    claim?.name === metadata.name && claim.kind === kind && claim.namespace === metadata.namespace
  );
}

function withKeys(map: Record<string, string> = {}, added: Record<string, string | undefined>) {
  const kept = Object.entries(map).filter(([key]) => !CLAIM_KEYS.includes(key));
  const entries = [...kept, ...Object.entries(added).filter(([, value]) => value)];
  return entries.length > 0 ? (Object.fromEntries(entries) as Record<string, string>) : undefined;
}

function withClaimKeys<T extends KubeObject>(
  object: T,
  labels: Record<string, string | undefined>,
  annotations: Record<string, string | undefined>,
): T {
  const { labels: oldLabels, annotations: oldAnnotations, ...metadata } = object.metadata;
  const [newLabels, newAnnotations] = [
    withKeys(oldLabels, labels),
    withKeys(oldAnnotations, annotations),
  ];
  if (newLabels) Object.assign(metadata, { labels: newLabels });
  if (newAnnotations) Object.assign(metadata, { annotations: newAnnotations });
  return { ...object, metadata };
}

/** Without a policy, the claim is removed. */
export function withClaim<T extends KubeObject>(object: T, policy: Policy | undefined): T {
  if (!policy) return withClaimKeys(object, {}, {});
  if (isClaimedBy(object, policy)) return object;
  const { name, namespace, labels } = policy.metadata;
  // A policy that is not stored yet has no ID.
  const idUnder = (key: string) => ({ [key]: labels?.[key] ?? name });
  return namespace
    ? withClaimKeys(object, idUnder(POLICY_ID), {
        [POLICY_NAME]: name,
        [POLICY_NAMESPACE]: namespace,
      })
    : withClaimKeys(object, idUnder(CLUSTER_POLICY_ID), { [CLUSTER_POLICY_NAME]: name });
}

/** The object with the claim that another has, or lacks. */
export function withClaimOf<T extends KubeObject>(object: T, { metadata }: KubeObject): T {
  const claimKeysIn = (map: Record<string, string> = {}) =>
    Object.fromEntries(CLAIM_KEYS.map((key) => [key, map[key]]));
  return withClaimKeys(object, claimKeysIn(metadata.labels), claimKeysIn(metadata.annotations));
}
