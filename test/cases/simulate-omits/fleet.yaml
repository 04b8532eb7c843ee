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
  name: nightly-cronjob
  namespace: default
  generation: 2
  labels: { propagationpolicy.karmada.io/permanent-id: id-nightly }
  annotations:
    {
      propagationpolicy.karmada.io/name: nightly,
      propagationpolicy.karmada.io/namespace: default,
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["oslo"]}}',
    }
spec:
  resource: { apiVersion: batch/v1, kind: CronJob, name: nightly, namespace: default }
  placement:
    clusterAffinity:
      clusterNames: [oslo]
  clusters:
    - { name: oslo }
status:
  schedulerObservedGeneration: 2
  lastScheduledTime: '2026-03-01T07:00:00Z'
  conditions:
    - { type: Scheduled, status: 'True', reason: Success }
  aggregatedStatus:
    - { clusterName: oslo, applied: true, health: Healthy }
