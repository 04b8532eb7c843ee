# Apply this to Karmada's API server.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubectl-karmada-failover
  namespace: karmada-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-karmada-failover
rules:
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings, clusterresourcebindings]
    verbs: [list, watch, patch]
  # A restore puts the observed affinity group back.
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings/status, clusterresourcebindings/status]
    verbs: [patch]
  - apiGroups: [work.karmada.io]
    resources: [works]
    verbs: [list]
  - apiGroups: [config.karmada.io]
    resources: [resourceinterpretercustomizations]
    verbs: [list]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubectl-karmada-failover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubectl-karmada-failover
subjects:
  - kind: ServiceAccount
    name: kubectl-karmada-failover
    namespace: karmada-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-karmada-failover
  namespace: karmada-system
rules:
  # RBAC cannot narrow `create` to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kubectl-karmada-failover]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubectl-karmada-failover
  namespace: karmada-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubectl-karmada-failover
subjects:
  - kind: ServiceAccount
    name: kubectl-karmada-failover
    namespace: karmada-system
