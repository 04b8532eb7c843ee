# Apply this to every member. Karmada's proxy reads there as the controller's ServiceAccount.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-karmada-fhpa
rules:
  - apiGroups: ['', metrics.k8s.io]
    resources: [pods]
    verbs: [list]
  - apiGroups: [custom.metrics.k8s.io, external.metrics.k8s.io]
    resources: ['*']
    verbs: [get, list]
  # A custom kind's pod selector is in its status, which only the member may have.
  - apiGroups: ['*']
    resources: ['*/scale']
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubectl-karmada-fhpa
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubectl-karmada-fhpa
subjects:
  - kind: ServiceAccount
    name: kubectl-karmada-fhpa
    namespace: karmada-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-karmada-fhpa-impersonation
rules:
  - apiGroups: ['']
    resources: [serviceaccounts]
    resourceNames: [kubectl-karmada-fhpa]
    verbs: [impersonate]
  - apiGroups: ['']
    resources: [groups]
    resourceNames: ['system:serviceaccounts', 'system:serviceaccounts:karmada-system']
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubectl-karmada-fhpa-impersonation
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubectl-karmada-fhpa-impersonation
subjects:
  - kind: ServiceAccount
    name: karmada-impersonator
    namespace: karmada-cluster
