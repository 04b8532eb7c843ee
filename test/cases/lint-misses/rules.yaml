apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: { name: robot }
spec:
  target: { apiVersion: toys.example.com/v1, kind: Robot }
  customizations:
    healthInterpretation:
      luaScript: |
        function InterpretHealth(robot)
          for _, arm in robot.status.arms do
            if not arm.ok then return false end
          end
          return true
        end
