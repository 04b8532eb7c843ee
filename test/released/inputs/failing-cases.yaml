name: expects another count
operation: ReviseReplica
desiredObj: { apiVersion: shop.example.com/v1, kind: Storefront, spec: { replicas: 3 } }
inputReplicas: 2
output:
  revised: { apiVersion: shop.example.com/v1, kind: Storefront, spec: { replicas: 4 } }
---
name: has no pod template
operation: InterpretReplica
desiredObj: { apiVersion: shop.example.com/v1, kind: Storefront, spec: { replicas: 3 } }
output:
  replica: 3
