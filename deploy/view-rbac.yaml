# Apply this to Karmada's API server, and bind it to those who have rights in only some namespaces.
# It completes what status, wait, why, plan, ui and snapshot show them, and grants no write.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-karmada-view
rules:
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [get, list, watch]
  - apiGroups: [policy.karmada.io]
    resources: [clusterpropagationpolicies, clusteroverridepolicies]
    verbs: [get, list, watch]
  - apiGroups: [config.karmada.io]
    resources: [resourceinterpretercustomizations, resourceinterpreterwebhookconfigurations]
    verbs: [get, list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kubectl-karmada-failover]
    verbs: [get]
---
# Works hold every propagated object of every namespace, Secrets and their values too. So this is a
# role of its own, for those who may read all of that. The proxy reaches a member as the user.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-karmada-view-members
rules:
  - apiGroups: [work.karmada.io]
    resources: [works]
    verbs: [get, list, watch]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters/proxy]
    verbs: [get]
