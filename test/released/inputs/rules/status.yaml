# What each member reports, as InterpretStatus reflects it.
clusterName: member1
applied: true
health: Healthy
status:
  readyReplicas: 3
---
clusterName: member2
applied: true
health: Unhealthy
status:
  readyReplicas: 2
