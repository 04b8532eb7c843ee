# These rules assume spec.replicas, spec.template and status.readyReplicas.
# Change them to fit, and remove those that the kind does not need.
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata:
  name: 'sample.example.com'
spec:
  target:
    apiVersion: 'example.com/v1'
    kind: 'Sample'
  customizations:
    retention:
      luaScript: |
        -- Copy the fields that a member's own controllers set, or each update will erase them.
        function Retain(desired, observed)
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
          local needs = kube.accuratePodRequirements(obj.spec.template)
          return { { name = "main", replicas = obj.spec.replicas or 1, replicaRequirements = needs } }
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
          return { readyReplicas = obj.status and obj.status.readyReplicas or 0 }
        end
    statusAggregation:
      luaScript: |
        function AggregateStatus(obj, items)
          local ready = 0
          for _, item in ipairs(items or {}) do
            ready = ready + (item.status and item.status.readyReplicas or 0)
          end
          obj.status = obj.status or {}
          obj.status.readyReplicas = ready
          return obj
        end
    healthInterpretation:
      luaScript: |
        function InterpretHealth(obj)
          local ready = obj.status and obj.status.readyReplicas or 0
          return ready >= (obj.spec.replicas or 1)
        end
    dependencyInterpretation:
      luaScript: |
        local kube = require("kube")
        function GetDependencies(obj)
          return kube.getPodDependencies(obj.spec.template, obj.metadata.namespace) or {}
        end
