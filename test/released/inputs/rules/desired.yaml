# The object as Karmada holds it.
apiVersion: shop.example.com/v1
kind: Storefront
metadata:
  name: web
  namespace: shop
spec:
  replicas: 6
  template:
    spec:
      containers:
        - name: web
          image: nginx:1.27
          envFrom:
            - configMapRef:
                name: web-settings
          resources:
            requests:
              cpu: 250m
              memory: 128Mi
