# The policy db of fleet.yaml, with member1 mistyped. Karmada accepts it.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: { name: db, namespace: shop }
spec:
  resourceSelectors: [{ apiVersion: apps/v1, kind: Deployment, name: db }]
  propagateDeps: true
  placement:
    clusterAffinity: { clusterNames: [membre1] }
