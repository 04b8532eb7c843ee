# Teaches Karmada about Storefront, a made-up kind that runs replicas of one pod template.
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata:
  name: storefront
spec:
  target:
    apiVersion: shop.example.com/v1
    kind: Storefront
  customizations:
    retention:
      luaScript: |
        -- The member assigns the address, so an update must not erase it.
        function Retain(desired, observed)
          desired.spec.address = observed.spec.address
          return desired
        end
    replicaResource:
      luaScript: |
        local kube = require("kube")
        function GetReplicas(obj)
          return obj.spec.replicas or 1, kube.accuratePodRequirements(obj.spec.template)
        end
    componentResource:
      luaScript: |
        local kube = require("kube")
        function GetComponents(obj)
          local requirements = kube.accuratePodRequirements(obj.spec.template)
          return {
            { name = "web", replicas = obj.spec.replicas or 1, replicaRequirements = requirements },
          }
        end
    replicaRevision:
      luaScript: |
        function ReviseReplica(obj, replicas)
          obj.spec.replicas = replicas
          return obj
        end
    statusReflection:
      luaScript: |
        function ReflectStatus(obj)
          local status = obj.status or {}
          return { readyReplicas = status.readyReplicas or 0 }
        end
    statusAggregation:
      luaScript: |
        function AggregateStatus(obj, items)
          local ready = 0
          for _, item in ipairs(items or {}) do
            if item.status ~= nil then
              ready = ready + (item.status.readyReplicas or 0)
            end
          end
          obj.status = { readyReplicas = ready }
          return obj
        end
    healthInterpretation:
      luaScript: |
        function InterpretHealth(obj)
          if obj.status == nil then
            return false
          end
          return obj.status.readyReplicas == obj.spec.replicas
        end
    dependencyInterpretation:
      luaScript: |
        local kube = require("kube")
        function GetDependencies(obj)
          return kube.getPodDependencies(obj.spec.template, obj.metadata.namespace) or {}
        end
