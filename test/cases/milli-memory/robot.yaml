apiVersion: toys.example.com/v1
kind: Robot
metadata: { name: r1 }
spec: { heap: 2048m }
