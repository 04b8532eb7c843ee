apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: oslo }
spec:
  syncMode: Push
  taints:
    - { key: cluster.karmada.io/not-ready, effect: NoSchedule }
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources:
        - { kind: Deployment, name: deployments }
  conditions:
    - {
        type: Ready,
        status: 'False',
        reason: ClusterNotReachable,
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
  labels: { propagationpolicy.karmada.io/permanent-id: id-cart }
  annotations:
    {
      propagationpolicy.karmada.io/name: cart,
      propagationpolicy.karmada.io/namespace: default,
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["oslo","riga"]},"clusterTolerations":[{"key":"cluster.karmada.io/not-ready","operator":"Exists","effect":"NoExecute","tolerationSeconds":60},{"key":"cluster.karmada.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":60}],"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["oslo"]},"weight":3},{"targetCluster":{"clusterNames":["riga"]},"weight":1}]}}}',
    }
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, name: cart, namespace: default }
  placement:
    clusterAffinity:
      clusterNames: [oslo, riga]
    clusterTolerations:
      - {
          key: cluster.karmada.io/not-ready,
          operator: Exists,
          effect: NoExecute,
          tolerationSeconds: 60,
        }
      - {
          key: cluster.karmada.io/unreachable,
          operator: Exists,
          effect: NoExecute,
          tolerationSeconds: 60,
        }
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
          - targetCluster:
              clusterNames: [oslo]
            weight: 3
          - targetCluster:
              clusterNames: [riga]
            weight: 1
  replicas: 4
  replicaRequirements:
    resourceRequest: { cpu: 250m }
  clusters:
    - { name: oslo, replicas: 3 }
    - { name: riga, replicas: 1 }
  failover:
    application:
      decisionConditions: { tolerationSeconds: 45 }
      purgeMode: Gracefully
    cluster: { purgeMode: Directly }
  propagateDeps: true
status:
  schedulerObservedGeneration: 2
  lastScheduledTime: '2026-03-01T07:00:00Z'
  conditions:
    - { type: Scheduled, status: 'True', reason: Success }
  aggregatedStatus:
    - clusterName: oslo
      applied: true
      health: Healthy
      status: { replicas: 3, readyReplicas: 3 }
    - clusterName: riga
      applied: true
      health: Healthy
      status: { replicas: 1, readyReplicas: 1 }
