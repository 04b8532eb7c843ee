# Apply this to Karmada's API server.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubectl-karmada-fhpa
  namespace: karmada-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-karmada-fhpa
rules:
  - apiGroups: [autoscaling.karmada.io]
    resources: [federatedhpas]
    verbs: [list, watch, patch]
  - apiGroups: [autoscaling.karmada.io]
    resources: [federatedhpas/status]
    verbs: [patch]
  - apiGroups: ['*']
    resources: ['*/scale']
    verbs: [get, patch]
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings]
    verbs: [list, watch]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [list, watch]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters/proxy]
    verbs: [get]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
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
kind: Role
metadata:
  name: kubectl-karmada-fhpa
  namespace: karmada-system
rules:
  # RBAC cannot narrow `create` to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kubectl-karmada-fhpa]
    verbs: [get, patch]
  # The canary, which shows whether Karmada's own autoscaler is on.
  - apiGroups: [autoscaling.karmada.io]
    resources: [federatedhpas]
    verbs: [create]
  - apiGroups: [autoscaling.karmada.io]
    resources: [federatedhpas]
    resourceNames: [kubectl-karmada-fhpa-canary]
    verbs: [get, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubectl-karmada-fhpa
  namespace: karmada-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubectl-karmada-fhpa
subjects:
  - kind: ServiceAccount
    name: kubectl-karmada-fhpa
    namespace: karmada-system
