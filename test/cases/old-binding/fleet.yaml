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
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: cart-deployment
  namespace: default
  generation: 2
  labels:
    { propagationpolicy.karmada.io/name: halves, propagationpolicy.karmada.io/namespace: default }
  annotations:
    {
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
    - { name: oslo, replicas: 4 }
status:
  schedulerObservedGeneration: 2
  conditions:
    - { type: Scheduled, status: 'True', reason: Success }
  aggregatedStatus:
    - clusterName: oslo
      applied: true
      health: Healthy
      status: { replicas: 4, readyReplicas: 4 }
