apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: { name: robot }
spec:
  target: { apiVersion: toys.example.com/v1, kind: Robot }
  customizations:
    replicaResource:
      luaScript: |
        function GetReplicas(robot)
          return 1, { resourceRequest = { memory = robot.spec.heap } }
        end
