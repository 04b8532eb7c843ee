# The health rule of rules/customization.yaml, as it is often first written: it takes for granted
# that the object has a status.
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: { name: storefront }
spec:
  target: { apiVersion: shop.example.com/v1, kind: Storefront }
  customizations:
    healthInterpretation:
      luaScript: |
        function InterpretHealth(obj)
          return obj.status.readyReplicas == obj.spec.replicas
        end
