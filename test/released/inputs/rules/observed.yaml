# The same object as one member holds it, with that member's share of the replicas.
apiVersion: shop.example.com/v1
kind: Storefront
metadata:
  name: web
  namespace: shop
spec:
  address: 192.0.2.17
  replicas: 3
status:
  readyReplicas: 3
  servedPages: 52114
