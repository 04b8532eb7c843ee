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
  replicas: 4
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
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: cart-deployment
  namespace: default
  generation: 2
  labels: { propagationpolicy.karmada.io/permanent-id: id-cart }
  annotations:
    {
      propagationpolicy.karmada.io/name: cart,
      propagationpolicy.karmada.io/namespace: default,
      policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["oslo"]},"weight":1},{"targetCluster":{"clusterNames":["riga"]},"weight":1}]}}}',
    }
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, name: cart, namespace: default }
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
          - targetCluster:
              clusterNames: [oslo]
            weight: 1
          - targetCluster:
              clusterNames: [riga]
            weight: 1
  replicas: 4
  replicaRequirements:
    resourceRequest: { cpu: 250m }
  clusters:
    - { name: oslo, replicas: 2 }
    - { name: riga, replicas: 2 }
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
    - clusterName: riga
      applied: true
      health: Healthy
      status: { replicas: 2, readyReplicas: 2 }
---
apiVersion: autoscaling.karmada.io/v1alpha1
kind: FederatedHPA
metadata: { name: cart, namespace: default }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: cart }
  minReplicas: 1
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 50 }
status:
  currentReplicas: 4
  desiredReplicas: 0
  conditions:
    - {
        type: ScalingActive,
        status: 'False',
        reason: FailedGetResourceMetric,
        message: the API metrics.k8s.io is unavailable,
        lastTransitionTime: '2026-03-01T08:00:00Z',
      }
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-oslo-1
  namespace: default
  labels: { app: cart }
  annotations: { resource.karmada.io/cached-from-cluster: oslo }
spec:
  containers:
    - name: main
      resources:
        requests: { cpu: 500m }
status:
  phase: Running
  startTime: '2026-03-01T06:00:00Z'
  conditions:
    - { type: Ready, status: 'True', lastTransitionTime: '2026-03-01T06:00:10Z' }
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetrics
metadata:
  name: cart-oslo-1
  namespace: default
  labels: { app: cart }
  annotations: { resource.karmada.io/cached-from-cluster: oslo }
timestamp: '2026-03-01T09:00:00Z'
window: 15s
containers:
  - name: main
    usage: { cpu: 450m }
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-oslo-2
  namespace: default
  labels: { app: cart }
  annotations: { resource.karmada.io/cached-from-cluster: oslo }
spec:
  containers:
    - name: main
      resources:
        requests: { cpu: 500m }
status:
  phase: Running
  startTime: '2026-03-01T06:00:00Z'
  conditions:
    - { type: Ready, status: 'True', lastTransitionTime: '2026-03-01T06:00:10Z' }
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetrics
metadata:
  name: cart-oslo-2
  namespace: default
  labels: { app: cart }
  annotations: { resource.karmada.io/cached-from-cluster: oslo }
timestamp: '2026-03-01T09:00:00Z'
window: 15s
containers:
  - name: main
    usage: { cpu: 450m }
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-riga-1
  namespace: default
  labels: { app: cart }
  annotations: { resource.karmada.io/cached-from-cluster: riga }
spec:
  containers:
    - name: main
      resources:
        requests: { cpu: 500m }
status:
  phase: Running
  startTime: '2026-03-01T06:00:00Z'
  conditions:
    - { type: Ready, status: 'True', lastTransitionTime: '2026-03-01T06:00:10Z' }
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetrics
metadata:
  name: cart-riga-1
  namespace: default
  labels: { app: cart }
  annotations: { resource.karmada.io/cached-from-cluster: riga }
timestamp: '2026-03-01T09:00:00Z'
window: 15s
containers:
  - name: main
    usage: { cpu: 450m }
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-riga-2
  namespace: default
  labels: { app: cart }
  annotations: { resource.karmada.io/cached-from-cluster: riga }
spec:
  containers:
    - name: main
      resources:
        requests: { cpu: 500m }
status:
  phase: Running
  startTime: '2026-03-01T06:00:00Z'
  conditions:
    - { type: Ready, status: 'True', lastTransitionTime: '2026-03-01T06:00:10Z' }
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetrics
metadata:
  name: cart-riga-2
  namespace: default
  labels: { app: cart }
  annotations: { resource.karmada.io/cached-from-cluster: riga }
timestamp: '2026-03-01T09:00:00Z'
window: 15s
containers:
  - name: main
    usage: { cpu: 450m }
