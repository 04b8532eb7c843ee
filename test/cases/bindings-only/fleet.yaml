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
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["oslo","riga"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["oslo"]},"weight":1},{"targetCluster":{"clusterNames":["riga"]},"weight":1}]}}}',
    }
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, name: cart, namespace: default }
  placement:
    clusterAffinity:
      clusterNames: [oslo, riga]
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
