apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: oslo }
spec: { syncMode: Push }
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources:
        - { kind: Deployment, name: deployments }
  conditions:
    - {
        type: Ready,
        status: 'True',
        reason: ClusterReady,
        lastTransitionTime: '2026-03-01T08:00:00Z',
      }
  resourceSummary:
    allocatable: { cpu: '16', memory: 64Gi, pods: '110' }
    allocated: { cpu: '2', memory: 4Gi, pods: '8' }
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: riga }
spec: { syncMode: Push }
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources:
        - { kind: Deployment, name: deployments }
  conditions:
    - {
        type: Ready,
        status: 'True',
        reason: ClusterReady,
        lastTransitionTime: '2026-03-01T08:00:00Z',
      }
  resourceSummary:
    allocatable: { cpu: '16', memory: 64Gi, pods: '110' }
    allocated: { cpu: '2', memory: 4Gi, pods: '8' }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: default
  labels: { app: cart }
spec:
  replicas: 2
  selector:
    matchLabels: { app: cart }
  template:
    metadata:
      labels: { app: cart }
    spec:
      containers:
        - name: main
          image: example.com/cart
          resources:
            requests: { cpu: 500m }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: everyday
  labels: { propagationpolicy.karmada.io/permanent-id: id-everyday }
  namespace: default
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: cart }
  placement:
    clusterAffinity:
      clusterNames: [oslo]
  priority: 0
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: blackfriday
  labels: { propagationpolicy.karmada.io/permanent-id: id-blackfriday }
  namespace: default
spec:
  resourceSelectors:
    - { apiVersion: apps/v1, kind: Deployment, name: cart }
  placement:
    clusterAffinity:
      clusterNames: [riga]
  priority: 7
  preemption: Never
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: cart-deployment
  namespace: default
  generation: 2
  labels: { propagationpolicy.karmada.io/permanent-id: id-everyday }
  annotations:
    {
      propagationpolicy.karmada.io/name: everyday,
      propagationpolicy.karmada.io/namespace: default,
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["oslo"]}}',
    }
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, name: cart, namespace: default }
  placement:
    clusterAffinity:
      clusterNames: [oslo]
  replicas: 2
  replicaRequirements:
    resourceRequest: { cpu: 250m }
  clusters:
    - { name: oslo, replicas: 2 }
status:
  schedulerObservedGeneration: 2
  lastScheduledTime: '2026-03-01T07:00:00Z'
  conditions:
    - { type: Scheduled, status: 'True', reason: Success }
  aggregatedStatus:
    - clusterName: oslo
      applied: true
      health: Healthy
      status: { replicas: 2, readyReplicas: 2 }
