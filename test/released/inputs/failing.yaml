apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata:
  name: failing
spec:
  target:
    apiVersion: shop.example.com/v1
    kind: Storefront
  customizations:
    healthInterpretation:
      luaScript: |
        function InterpretHealth(observed)
          return observed.status.ready = 1
        end
    replicaResource:
      luaScript: |
        function GetReplicas(desired)
          total = desired.spec.replicas + 1
          return total, nil
        end
