# The clusters and web of plan/fleet.yaml, after member2 has been drained with --cordon.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: member1 }
spec: { region: eu-west }
status:
  apiEnablements: [{ groupVersion: apps/v1, resources: [{ kind: Deployment, name: deployments }] }]
  conditions: [{ type: Ready, status: 'True' }]
  resourceSummary:
    allocatable: { cpu: '16', pods: '110' }
    allocated: { cpu: '5500m', pods: '15' }
---
# The taint is the cordon.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: member2 }
spec:
  region: us-east
  taints: [{ key: cluster.karmada.io/unschedulable, effect: NoSchedule }]
status:
  apiEnablements: [{ groupVersion: apps/v1, resources: [{ kind: Deployment, name: deployments }] }]
  conditions: [{ type: Ready, status: 'True' }]
  resourceSummary:
    allocatable: { cpu: '16', pods: '110' }
    allocated: { cpu: '500m', pods: '3' }
---
# The task is the quarantine, and the eviction annotation remembers where web was.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web-deployment
  namespace: shop
  generation: 5
  labels:
    propagationpolicy.karmada.io/permanent-id: web
    resourcebinding.karmada.io/permanent-id: web
  annotations:
    propagationpolicy.karmada.io/namespace: shop
    propagationpolicy.karmada.io/name: web
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}'
    eviction.kubectl-karmada.io/member2: '{"purge":"Gracefully","before":[{"name":"member1","replicas":3},{"name":"member2","replicas":3}],"generation":3,"gracePeriodSeconds":600,"replaced":true,"purgeStartedAt":"2026-01-01T00:00:05Z","purged":true}'
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web }
  replicas: 6
  placement:
    replicaScheduling: { replicaSchedulingType: Divided, replicaDivisionPreference: Weighted }
  replicaRequirements: { resourceRequest: { cpu: 500m } }
  clusters: [{ name: member1, replicas: 6 }]
  gracefulEvictionTasks:
    - fromCluster: member2
      replicas: 3
      producer: kubectl-karmada
      reason: ManualEviction
      purgeMode: Directly
      suppressDeletion: true
      creationTimestamp: '2026-01-01T00:00:00Z'
status:
  schedulerObservedGeneration: 5
  lastScheduledTime: '2026-01-01T00:00:00Z'
  conditions: [{ type: Scheduled, status: 'True' }, { type: FullyApplied, status: 'True' }]
  aggregatedStatus:
    - { clusterName: member1, applied: true, health: Healthy, status: { readyReplicas: 6 } }
