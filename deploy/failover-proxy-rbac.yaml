# Optional, and needed for --estimator. Apply this to Karmada's API server.
# It lets the controller read in the members what failover-member-rbac.yaml allows there.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-karmada-failover-proxy
rules:
  - apiGroups: [cluster.karmada.io]
    resources: [clusters/proxy]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubectl-karmada-failover-proxy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubectl-karmada-failover-proxy
subjects:
  - kind: ServiceAccount
    name: kubectl-karmada-failover
    namespace: karmada-system
