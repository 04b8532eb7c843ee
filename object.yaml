apiVersion: example.com/v1
kind: Sample
metadata:
  name: sample
  namespace: default
spec:
  replicas: 2
  template:
    spec:
      containers:
        - envFrom:
            - configMapRef:
                name: settings
          name: main
          resources:
            requests:
              cpu: 100m
