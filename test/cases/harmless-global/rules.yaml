apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: { name: robot }
spec:
  target: { apiVersion: toys.example.com/v1, kind: Robot }
  customizations:
    replicaResource:
      luaScript: |
        function GetReplicas(robot)
          arms = robot.spec.arms or 1
          return arms
        end
    replicaRevision:
      luaScript: |
        function ReviseReplica(robot, count)
          robot.spec.arms = count
          return robot
        end
