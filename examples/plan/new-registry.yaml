# The override nearby-registry of fleet.yaml, with another registry.
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: { name: nearby-registry, namespace: shop }
spec:
  resourceSelectors: [{ apiVersion: apps/v1, kind: Deployment, name: web }]
  overrideRules:
    - targetCluster: { clusterNames: [member2] }
      overriders:
        imageOverrider: [{ component: Registry, operator: replace, value: mirror.example.com }]
