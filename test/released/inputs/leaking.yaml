apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata:
  name: leaking
spec:
  target:
    apiVersion: shop.example.com/v1
    kind: Storefront
  customizations:
    replicaResource:
      luaScript: |
        function GetReplicas(desired)
          total = (total or 0) + desired.spec.replicas
          return total, nil
        end
