apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: default
  labels: { app: cart }
spec:
  replicas: 2
  selector:
    matchLabels: { app: cart }
  template:
    metadata:
      labels: { app: cart }
    spec:
      containers:
        - name: main
          image: example.com/cart
          resources:
            requests: { cpu: 500m }
---
apiVersion: autoscaling.karmada.io/v1alpha1
kind: FederatedHPA
metadata: { name: cart, namespace: default }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: cart }
  minReplicas: 0
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 50 }
