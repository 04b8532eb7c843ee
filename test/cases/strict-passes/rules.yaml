apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: { name: robot }
spec:
  target: { apiVersion: toys.example.com/v1, kind: Robot }
  customizations:
    replicaCount:
      luaScript: |
        function GetReplicas(robot)
          return robot.spec.arms
        end
    health:
      luaScript: |
        function InterpretHealth(robot)
          return robot.status ~= nil
        end
    retention:
      luaScript: |
        function Retain(wanted, seen)
          return wanted
        end
