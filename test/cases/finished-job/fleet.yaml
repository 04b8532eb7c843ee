apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: oslo }
spec: { syncMode: Push }
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources:
        - { kind: Deployment, name: deployments }
    - groupVersion: batch/v1
      resources:
        - { kind: CronJob, name: cronjobs }
        - { kind: Job, name: jobs }
    - groupVersion: v1
      resources:
        - { kind: ConfigMap, name: configmaps }
    - groupVersion: toys.example.com/v1
      resources:
        - { kind: Robot, name: robots }
  conditions:
    - {
        type: Ready,
        status: 'True',
        reason: ClusterReady,
        lastTransitionTime: '2026-03-01T08:00:00Z',
      }
  resourceSummary:
    allocatable: { cpu: '16', memory: 64Gi, pods: '110' }
    allocated: { cpu: '15', memory: 4Gi, pods: '8' }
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
    - groupVersion: batch/v1
      resources:
        - { kind: CronJob, name: cronjobs }
        - { kind: Job, name: jobs }
    - groupVersion: v1
      resources:
        - { kind: ConfigMap, name: configmaps }
    - groupVersion: toys.example.com/v1
      resources:
        - { kind: Robot, name: robots }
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
  name: payroll-job
  namespace: default
  generation: 2
  labels: { propagationpolicy.karmada.io/permanent-id: id-payroll }
  annotations:
    {
      propagationpolicy.karmada.io/name: payroll,
      propagationpolicy.karmada.io/namespace: default,
      policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}',
    }
spec:
  resource: { apiVersion: batch/v1, kind: Job, name: payroll, namespace: default }
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: { dynamicWeight: AvailableReplicas }
  replicas: 1
  replicaRequirements:
    resourceRequest: { cpu: 250m }
  clusters:
    - { name: oslo, replicas: 1 }
status:
  schedulerObservedGeneration: 2
  lastScheduledTime: '2026-03-01T07:00:00Z'
  conditions:
    - { type: Scheduled, status: 'True', reason: Success }
  aggregatedStatus:
    - clusterName: oslo
      applied: true
      health: Healthy
      status:
        succeeded: 1
        startTime: '2026-03-01T07:00:05Z'
        completionTime: '2026-03-01T07:05:00Z'
        conditions:
          - { type: Complete, status: 'True' }
