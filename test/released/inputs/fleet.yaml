# A small fleet for trying previews with no cluster.
#
# member1 took most of the load while member2 was down.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  labels:
    tier: gold
  name: member1
spec:
  region: eu-west
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources:
        - kind: Deployment
          name: deployments
        - kind: StatefulSet
          name: statefulsets
    - groupVersion: v1
      resources:
        - kind: PersistentVolumeClaim
          name: persistentvolumeclaims
  conditions:
    - status: 'True'
      type: Ready
  resourceSummary:
    allocatable:
      cpu: '16'
      memory: 64Gi
      pods: '110'
    allocated:
      cpu: '12'
      memory: 36Gi
      pods: '36'
---
# member2 has recovered, and is nearly empty.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  labels:
    tier: gold
  name: member2
spec:
  region: eu-west
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources:
        - kind: Deployment
          name: deployments
        - kind: StatefulSet
          name: statefulsets
    - groupVersion: v1
      resources:
        - kind: PersistentVolumeClaim
          name: persistentvolumeclaims
  conditions:
    - status: 'True'
      type: Ready
  resourceSummary:
    allocatable:
      cpu: '16'
      memory: 64Gi
      pods: '110'
    allocated:
      cpu: '1'
      memory: 3Gi
      pods: '3'
---
# member3 is in another region.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  labels:
    tier: silver
  name: member3
spec:
  region: us-east
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources:
        - kind: Deployment
          name: deployments
        - kind: StatefulSet
          name: statefulsets
    - groupVersion: v1
      resources:
        - kind: PersistentVolumeClaim
          name: persistentvolumeclaims
  conditions:
    - status: 'True'
      type: Ready
  resourceSummary:
    allocatable:
      cpu: '8'
      memory: 32Gi
      pods: '110'
    allocated:
      cpu: '3'
      memory: 9Gi
      pods: '9'
---
# member4 is tainted for maintenance.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  labels:
    tier: silver
  name: member4
spec:
  region: ap-south
  taints:
    - effect: NoSchedule
      key: maintenance
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources:
        - kind: Deployment
          name: deployments
        - kind: StatefulSet
          name: statefulsets
    - groupVersion: v1
      resources:
        - kind: PersistentVolumeClaim
          name: persistentvolumeclaims
  conditions:
    - status: 'True'
      type: Ready
  resourceSummary:
    allocatable:
      cpu: '8'
      memory: 32Gi
      pods: '110'
    allocated:
      cpu: '0'
      memory: 0Gi
      pods: '0'
---
# web never went back to member2.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    kubectl-karmada.io/workload-labels: '{"tier":"front"}'
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}'
    propagationpolicy.karmada.io/name: web
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: web
  name: web-deployment
  namespace: shop
spec:
  clusters:
    - name: member1
      replicas: 6
    - name: member3
      replicas: 3
  failover:
    application:
      decisionConditions:
        tolerationSeconds: 60
  placement:
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
  propagateDeps: true
  replicaRequirements:
    resourceRequest:
      cpu: 250m
  replicas: 9
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: shop
status:
  aggregatedStatus:
    - clusterName: member1
      health: Healthy
      status:
        readyReplicas: 6
    - clusterName: member3
      health: Healthy
      status:
        readyReplicas: 3
  lastScheduledTime: '2026-01-05T09:00:00Z'
  schedulerObservedGeneration: 2
---
# api is divided by free room. Its replicas on member3 are not ready.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    kubectl-karmada.io/workload-labels: '{"tier":"front"}'
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    propagationpolicy.karmada.io/name: api
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: api
  name: api-deployment
  namespace: shop
spec:
  clusters:
    - name: member1
      replicas: 8
    - name: member3
      replicas: 2
  placement:
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference:
        dynamicWeight: AvailableReplicas
  replicaRequirements:
    resourceRequest:
      cpu: 500m
  replicas: 10
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: api
    namespace: shop
status:
  aggregatedStatus:
    - clusterName: member1
      health: Healthy
      status:
        readyReplicas: 8
    - clusterName: member3
      health: Unhealthy
      status:
        readyReplicas: 0
  lastScheduledTime: '2026-01-05T09:00:00Z'
  schedulerObservedGeneration: 2
---
# search is spread over two regions.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    kubectl-karmada.io/workload-labels: '{"tier":"back"}'
    policy.karmada.io/applied-placement: '{"spreadConstraints":[{"spreadByField":"region","minGroups":2,"maxGroups":2},{"spreadByField":"cluster","minGroups":2,"maxGroups":2}]}'
    propagationpolicy.karmada.io/name: search
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: search
  name: search-deployment
  namespace: shop
spec:
  clusters:
    - name: member1
      replicas: 2
    - name: member3
      replicas: 2
  placement:
    spreadConstraints:
      - maxGroups: 2
        minGroups: 2
        spreadByField: region
      - maxGroups: 2
        minGroups: 2
        spreadByField: cluster
  replicaRequirements:
    resourceRequest:
      cpu: 500m
  replicas: 2
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: search
    namespace: shop
status:
  aggregatedStatus:
    - clusterName: member1
      health: Healthy
      status:
        readyReplicas: 2
    - clusterName: member3
      health: Healthy
      status:
        readyReplicas: 2
  lastScheduledTime: '2026-01-05T09:00:00Z'
  schedulerObservedGeneration: 2
---
# billing needs a label that no cluster has any longer. A rebalance would delete it.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    kubectl-karmada.io/workload-labels: '{"tier":"back"}'
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"labelSelector":{"matchLabels":{"pci":"true"}}},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
    propagationpolicy.karmada.io/name: billing
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: billing
  name: billing-deployment
  namespace: shop
spec:
  clusters:
    - name: member1
      replicas: 2
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels:
          pci: 'true'
    replicaScheduling:
      replicaDivisionPreference: Aggregated
      replicaSchedulingType: Divided
  replicaRequirements:
    resourceRequest:
      cpu: '1'
  replicas: 2
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: billing
    namespace: shop
status:
  aggregatedStatus:
    - clusterName: member1
      health: Healthy
      status:
        readyReplicas: 2
  lastScheduledTime: '2026-01-05T09:00:00Z'
  schedulerObservedGeneration: 2
---
# orders would move to member2, away from its volume.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    kubectl-karmada.io/workload-labels: '{"tier":"data"}'
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
    propagationpolicy.karmada.io/name: orders
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: orders
  name: orders-statefulset
  namespace: shop
spec:
  clusters:
    - name: member1
      replicas: 1
  placement:
    replicaScheduling:
      replicaDivisionPreference: Aggregated
      replicaSchedulingType: Divided
  propagateDeps: true
  replicaRequirements:
    resourceRequest:
      cpu: '2'
  replicas: 1
  resource:
    apiVersion: apps/v1
    kind: StatefulSet
    name: orders
    namespace: shop
status:
  aggregatedStatus:
    - clusterName: member1
      health: Healthy
      status:
        readyReplicas: 1
  lastScheduledTime: '2026-01-05T09:00:00Z'
  schedulerObservedGeneration: 2
---
# That volume follows orders.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: orders-persistentvolumeclaim
  namespace: shop
spec:
  requiredBy:
    - clusters:
        - name: member1
          replicas: 1
      name: orders-statefulset
      namespace: shop
  resource:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: orders
    namespace: shop
