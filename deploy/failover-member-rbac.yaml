# Optional, with failover-proxy-rbac.yaml. Apply this to every member.
# Karmada's proxy reads there as the controller's ServiceAccount.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-karmada-failover
rules:
  # For --estimator.
  - apiGroups: ['']
    resources: [nodes, pods]
    verbs: [list]
  # To see the claims that an operator has made.
  - apiGroups: ['']
    resources: [persistentvolumeclaims]
    verbs: [list]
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
kind: ClusterRole
metadata:
  name: kubectl-karmada-failover-impersonation
rules:
  - apiGroups: ['']
    resources: [serviceaccounts]
    resourceNames: [kubectl-karmada-failover]
    verbs: [impersonate]
  - apiGroups: ['']
    resources: [groups]
    resourceNames: ['system:serviceaccounts', 'system:serviceaccounts:karmada-system']
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubectl-karmada-failover-impersonation
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubectl-karmada-failover-impersonation
subjects:
  - kind: ServiceAccount
    name: karmada-impersonator
    namespace: karmada-cluster
