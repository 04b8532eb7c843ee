# A FederatedHPA with all that `fhpa explain` reads: one of its two clusters runs hot.
apiVersion: autoscaling.karmada.io/v1alpha1
kind: FederatedHPA
metadata: { name: storefront, namespace: shop }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: storefront }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 50 }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: storefront, namespace: shop }
spec:
  replicas: 4
  selector:
    matchLabels: { app: storefront }
  template:
    metadata:
      labels: { app: storefront }
    spec:
      containers:
        - { name: web, image: nginx, resources: { requests: { cpu: 500m } } }
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: { name: storefront-deployment, namespace: shop }
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, name: storefront, namespace: shop }
  replicas: 4
  placement:
    replicaScheduling: { replicaSchedulingType: Divided, replicaDivisionPreference: Weighted }
  clusters:
    - { name: member1, replicas: 2 }
    - { name: member2, replicas: 2 }
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: member1 }
status:
  conditions: [{ type: Ready, status: 'True' }]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: member2 }
status:
  conditions: [{ type: Ready, status: 'True' }]
---
apiVersion: v1
kind: Pod
metadata:
  name: storefront-a
  namespace: shop
  labels: { app: storefront }
  annotations: { resource.karmada.io/cached-from-cluster: member1 }
spec:
  containers: [{ name: web, resources: { requests: { cpu: 500m } } }]
status:
  phase: Running
  startTime: '2026-01-05T08:00:00Z'
  conditions: [{ type: Ready, status: 'True', lastTransitionTime: '2026-01-05T08:00:10Z' }]
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetrics
metadata:
  name: storefront-a
  namespace: shop
  labels: { app: storefront }
  annotations: { resource.karmada.io/cached-from-cluster: member1 }
timestamp: '2026-01-05T12:00:00Z'
window: 15s
containers: [{ name: web, usage: { cpu: 480m } }]
---
apiVersion: v1
kind: Pod
metadata:
  name: storefront-b
  namespace: shop
  labels: { app: storefront }
  annotations: { resource.karmada.io/cached-from-cluster: member1 }
spec:
  containers: [{ name: web, resources: { requests: { cpu: 500m } } }]
status:
  phase: Running
  startTime: '2026-01-05T08:00:00Z'
  conditions: [{ type: Ready, status: 'True', lastTransitionTime: '2026-01-05T08:00:10Z' }]
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetrics
metadata:
  name: storefront-b
  namespace: shop
  labels: { app: storefront }
  annotations: { resource.karmada.io/cached-from-cluster: member1 }
timestamp: '2026-01-05T12:00:00Z'
window: 15s
containers: [{ name: web, usage: { cpu: 460m } }]
---
apiVersion: v1
kind: Pod
metadata:
  name: storefront-c
  namespace: shop
  labels: { app: storefront }
  annotations: { resource.karmada.io/cached-from-cluster: member2 }
spec:
  containers: [{ name: web, resources: { requests: { cpu: 500m } } }]
status:
  phase: Running
  startTime: '2026-01-05T08:00:00Z'
  conditions: [{ type: Ready, status: 'True', lastTransitionTime: '2026-01-05T08:00:10Z' }]
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetrics
metadata:
  name: storefront-c
  namespace: shop
  labels: { app: storefront }
  annotations: { resource.karmada.io/cached-from-cluster: member2 }
timestamp: '2026-01-05T12:00:00Z'
window: 15s
containers: [{ name: web, usage: { cpu: 230m } }]
---
apiVersion: v1
kind: Pod
metadata:
  name: storefront-d
  namespace: shop
  labels: { app: storefront }
  annotations: { resource.karmada.io/cached-from-cluster: member2 }
spec:
  containers: [{ name: web, resources: { requests: { cpu: 500m } } }]
status:
  phase: Running
  startTime: '2026-01-05T08:00:00Z'
  conditions: [{ type: Ready, status: 'True', lastTransitionTime: '2026-01-05T08:00:10Z' }]
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetrics
metadata:
  name: storefront-d
  namespace: shop
  labels: { app: storefront }
  annotations: { resource.karmada.io/cached-from-cluster: member2 }
timestamp: '2026-01-05T12:00:00Z'
window: 15s
containers: [{ name: web, usage: { cpu: 250m } }]
