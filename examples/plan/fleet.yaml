# A small fleet for trying plan and render with no cluster. It has what `snapshot --templates`
# saves, without the fields that a server fills in.
#
# web runs on both members. db runs on member1, and its volume claim follows it there.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: { name: member1 }
spec: { region: eu-west }
status:
  apiEnablements:
    - { groupVersion: apps/v1, resources: [{ kind: Deployment, name: deployments }] }
    - groupVersion: v1
      resources: [{ kind: PersistentVolumeClaim, name: persistentvolumeclaims }]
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
  apiEnablements:
    - { groupVersion: apps/v1, resources: [{ kind: Deployment, name: deployments }] }
    - groupVersion: v1
      resources: [{ kind: PersistentVolumeClaim, name: persistentvolumeclaims }]
  conditions: [{ type: Ready, status: 'True' }]
  resourceSummary:
    allocatable: { cpu: '16', pods: '110' }
    allocated: { cpu: '2', pods: '6' }
---
# The templates. Karmada has marked each with the policy that claims it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: { propagationpolicy.karmada.io/permanent-id: web }
  annotations:
    propagationpolicy.karmada.io/namespace: shop
    propagationpolicy.karmada.io/name: web
spec:
  replicas: 6
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: web
          image: eu.example.com/web:1.4
          resources: { requests: { cpu: 500m } }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: db
  namespace: shop
  labels: { propagationpolicy.karmada.io/permanent-id: db }
  annotations:
    propagationpolicy.karmada.io/namespace: shop
    propagationpolicy.karmada.io/name: db
spec:
  replicas: 1
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      containers:
        - name: db
          image: postgres:17
          volumeMounts: [{ name: data, mountPath: /var/lib/postgresql/data }]
      volumes: [{ name: data, persistentVolumeClaim: { claimName: db-data } }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: db-data, namespace: shop }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 50Gi } }
---
# The policies.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: web
  namespace: shop
  labels: { propagationpolicy.karmada.io/permanent-id: web }
spec:
  resourceSelectors: [{ apiVersion: apps/v1, kind: Deployment, name: web }]
  placement:
    replicaScheduling: { replicaSchedulingType: Divided, replicaDivisionPreference: Weighted }
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: db
  namespace: shop
  labels: { propagationpolicy.karmada.io/permanent-id: db }
spec:
  resourceSelectors: [{ apiVersion: apps/v1, kind: Deployment, name: db }]
  propagateDeps: true
  placement:
    clusterAffinity: { clusterNames: [member1] }
---
# member2 pulls from a registry of its own.
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: { name: nearby-registry, namespace: shop }
spec:
  resourceSelectors: [{ apiVersion: apps/v1, kind: Deployment, name: web }]
  overrideRules:
    - targetCluster: { clusterNames: [member2] }
      overriders:
        imageOverrider: [{ component: Registry, operator: replace, value: us.example.com }]
---
# The bindings: where the scheduler has put each template, and how its copies fare.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web-deployment
  namespace: shop
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: web
    resourcebinding.karmada.io/permanent-id: web
  annotations:
    propagationpolicy.karmada.io/namespace: shop
    propagationpolicy.karmada.io/name: web
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}'
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web }
  replicas: 6
  replicaRequirements: { resourceRequest: { cpu: 500m } }
  placement:
    replicaScheduling: { replicaSchedulingType: Divided, replicaDivisionPreference: Weighted }
  clusters: [{ name: member1, replicas: 3 }, { name: member2, replicas: 3 }]
status:
  schedulerObservedGeneration: 2
  lastScheduledTime: '2026-01-01T00:00:00Z'
  conditions: [{ type: Scheduled, status: 'True' }, { type: FullyApplied, status: 'True' }]
  aggregatedStatus:
    - { clusterName: member1, applied: true, health: Healthy, status: { readyReplicas: 3 } }
    - { clusterName: member2, applied: true, health: Healthy, status: { readyReplicas: 3 } }
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: db-deployment
  namespace: shop
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: db
    resourcebinding.karmada.io/permanent-id: db
  annotations:
    propagationpolicy.karmada.io/namespace: shop
    propagationpolicy.karmada.io/name: db
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
spec:
  resource: { apiVersion: apps/v1, kind: Deployment, namespace: shop, name: db }
  replicas: 1
  propagateDeps: true
  placement:
    clusterAffinity: { clusterNames: [member1] }
  clusters: [{ name: member1, replicas: 1 }]
status:
  schedulerObservedGeneration: 2
  lastScheduledTime: '2026-01-01T00:00:00Z'
  conditions: [{ type: Scheduled, status: 'True' }, { type: FullyApplied, status: 'True' }]
  aggregatedStatus:
    - { clusterName: member1, applied: true, health: Healthy, status: { readyReplicas: 1 } }
---
# The claim has no policy. It goes wherever db goes.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: db-data-persistentvolumeclaim
  namespace: shop
  labels: { resourcebinding.karmada.io/permanent-id: db-data }
spec:
  resource: { apiVersion: v1, kind: PersistentVolumeClaim, namespace: shop, name: db-data }
  requiredBy:
    - { namespace: shop, name: db-deployment, clusters: [{ name: member1, replicas: 1 }] }
status:
  conditions: [{ type: FullyApplied, status: 'True' }]
  aggregatedStatus:
    - { clusterName: member1, applied: true, health: Healthy, status: { phase: Bound } }
---
# The Works: what each member has been given.
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  name: web
  namespace: karmada-es-member1
  labels: { resourcebinding.karmada.io/permanent-id: web }
spec:
  workload:
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web, namespace: shop }
        spec:
          replicas: 3
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec:
              containers:
                - name: web
                  image: eu.example.com/web:1.4
                  resources: { requests: { cpu: 500m } }
status: { conditions: [{ type: Applied, status: 'True' }] }
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  name: web
  namespace: karmada-es-member2
  labels: { resourcebinding.karmada.io/permanent-id: web }
spec:
  workload:
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web, namespace: shop }
        spec:
          replicas: 3
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec:
              containers:
                - name: web
                  image: us.example.com/web:1.4
                  resources: { requests: { cpu: 500m } }
status: { conditions: [{ type: Applied, status: 'True' }] }
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  name: db
  namespace: karmada-es-member1
  labels: { resourcebinding.karmada.io/permanent-id: db }
spec:
  workload:
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: db, namespace: shop }
        spec:
          replicas: 1
          selector: { matchLabels: { app: db } }
          template:
            metadata: { labels: { app: db } }
            spec:
              containers:
                - name: db
                  image: postgres:17
                  volumeMounts: [{ name: data, mountPath: /var/lib/postgresql/data }]
              volumes: [{ name: data, persistentVolumeClaim: { claimName: db-data } }]
status: { conditions: [{ type: Applied, status: 'True' }] }
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  name: db-data
  namespace: karmada-es-member1
  labels: { resourcebinding.karmada.io/permanent-id: db-data }
spec:
  workload:
    manifests:
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: { name: db-data, namespace: shop }
        spec:
          accessModes: [ReadWriteOnce]
          resources: { requests: { storage: 50Gi } }
status: { conditions: [{ type: Applied, status: 'True' }] }
