# A small fleet with two faults, for trying status and why with no cluster.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: member1 }
spec: { region: eu-west }
status:
  apiEnablements: [{ groupVersion: apps/v1, resources: [{ kind: Deployment, name: deployments }] }]
  conditions: [{ type: Ready, status: 'True' }]
  resourceSummary:
    allocatable: { cpu: '16', pods: '110' }
    allocated: { cpu: '4', pods: '12' }
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: member2 }
spec: { region: us-east }
status:
  apiEnablements: [{ groupVersion: apps/v1, resources: [{ kind: Deployment, name: deployments }] }]
  conditions: [{ type: Ready, status: 'True' }]
  resourceSummary:
    allocatable: { cpu: '16', pods: '110' }
    allocated: { cpu: '2', pods: '6' }
---
# cart runs nowhere, because its policy misspells its name.
apiVersion: apps/v1
kind: Deployment
metadata: { name: cart, namespace: shop }
spec:
  replicas: 2
  selector: { matchLabels: { app: cart } }
  template:
    metadata: { labels: { app: cart } }
    spec: { containers: [{ name: cart, image: 'example.com/cart:2.0' }] }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: cart
  namespace: shop
  labels: { propagationpolicy.karmada.io/permanent-id: cart }
spec:
  resourceSelectors: [{ apiVersion: apps/v1, kind: Deployment, name: carts }]
  placement:
    replicaScheduling: { replicaSchedulingType: Divided, replicaDivisionPreference: Weighted }
---
# api has reached both members, but its pods on member2 are not ready.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  namespace: shop
  labels: { propagationpolicy.karmada.io/permanent-id: api }
  annotations:
    propagationpolicy.karmada.io/namespace: shop
    propagationpolicy.karmada.io/name: api
spec:
  replicas: 4
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
    spec: { containers: [{ name: api, image: 'example.com/api:2.0' }] }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: api
  namespace: shop
  labels: { propagationpolicy.karmada.io/permanent-id: api }
spec:
  resourceSelectors: [{ apiVersion: apps/v1, kind: Deployment, name: api }]
  placement:
    replicaScheduling: { replicaSchedulingType: Divided, replicaDivisionPreference: Weighted }
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: api-deployment
  namespace: shop
  generation: 5
  labels:
    propagationpolicy.karmada.io/permanent-id: api
    resourcebinding.karmada.io/permanent-id: api
  annotations:
    propagationpolicy.karmada.io/namespace: shop
    propagationpolicy.karmada.io/name: api
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}'
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, namespace: shop, name: api }
  replicas: 4
  placement:
    replicaScheduling: { replicaSchedulingType: Divided, replicaDivisionPreference: Weighted }
  clusters: [{ name: member1, replicas: 2 }, { name: member2, replicas: 2 }]
status:
  schedulerObservedGeneration: 5
  lastScheduledTime: '2026-01-01T00:00:00Z'
  conditions: [{ type: Scheduled, status: 'True' }, { type: FullyApplied, status: 'True' }]
  aggregatedStatus:
    - { clusterName: member1, applied: true, health: Healthy, status: { readyReplicas: 2 } }
    - { clusterName: member2, applied: true, health: Unhealthy, status: { readyReplicas: 0 } }
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  name: api
  namespace: karmada-es-member1
  labels: { resourcebinding.karmada.io/permanent-id: api }
spec:
  workload:
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: api, namespace: shop }
        spec:
          replicas: 2
          selector: { matchLabels: { app: api } }
          template:
            metadata: { labels: { app: api } }
            spec: { containers: [{ name: api, image: 'example.com/api:2.0' }] }
status: { conditions: [{ type: Applied, status: 'True' }] }
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  name: api
  namespace: karmada-es-member2
  labels: { resourcebinding.karmada.io/permanent-id: api }
spec:
  workload:
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: api, namespace: shop }
        spec:
          replicas: 2
          selector: { matchLabels: { app: api } }
          template:
            metadata: { labels: { app: api } }
            spec: { containers: [{ name: api, image: 'example.com/api:2.0' }] }
status: { conditions: [{ type: Applied, status: 'True' }] }
