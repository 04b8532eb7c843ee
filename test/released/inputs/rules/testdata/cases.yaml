name: keeps the address that the member assigned
operation: Retain
desiredObj: { apiVersion: shop.example.com/v1, kind: Storefront, spec: { replicas: 3 } }
observedObj: { apiVersion: shop.example.com/v1, kind: Storefront, spec: { address: 10.0.0.7 } }
output:
  retained:
    apiVersion: shop.example.com/v1
    kind: Storefront
    spec: { replicas: 3, address: 10.0.0.7 }
---
name: counts replicas and their requests
operation: InterpretReplica
desiredObj:
  apiVersion: shop.example.com/v1
  kind: Storefront
  spec:
    replicas: 3
    template:
      spec:
        containers: [{ name: web, resources: { requests: { cpu: 250m } } }]
output:
  replica: 3
  requires:
    resourceRequest: { cpu: '0.25' } # Quantities are compared by value.
---
name: has one replica unless it says otherwise
operation: InterpretComponent
desiredObj:
  {
    apiVersion: shop.example.com/v1,
    kind: Storefront,
    spec: { template: { spec: { containers: [{ name: web }] } } },
  }
output:
  components: [{ name: web, replicas: 1 }]
---
name: takes a member's share
operation: ReviseReplica
desiredObj: { apiVersion: shop.example.com/v1, kind: Storefront, spec: { replicas: 3 } }
inputReplicas: 1
output:
  revised: { apiVersion: shop.example.com/v1, kind: Storefront, spec: { replicas: 1 } }
---
name: reports no ready replicas before it has a status
operation: InterpretStatus
observedObj: { apiVersion: shop.example.com/v1, kind: Storefront }
output:
  status: { readyReplicas: 0 }
---
name: adds up the members that have reported
operation: AggregateStatus
desiredObj: { apiVersion: shop.example.com/v1, kind: Storefront }
statusItems:
  - { clusterName: member1, status: { readyReplicas: 2 } }
  - { clusterName: member2 }
output:
  aggregatedStatus:
    { apiVersion: shop.example.com/v1, kind: Storefront, status: { readyReplicas: 2 } }
---
name: is healthy when all replicas are ready
operation: InterpretHealth
observedObj:
  {
    apiVersion: shop.example.com/v1,
    kind: Storefront,
    spec: { replicas: 2 },
    status: { readyReplicas: 2 },
  }
output: { healthy: true }
---
name: is not healthy before it has a status
operation: InterpretHealth
observedObj: { apiVersion: shop.example.com/v1, kind: Storefront, spec: { replicas: 2 } }
output: { healthy: false }
---
name: cannot find dependencies without a spec
operation: InterpretDependency
desiredObj: { apiVersion: shop.example.com/v1, kind: Storefront }
error: attempt to index a nil value
