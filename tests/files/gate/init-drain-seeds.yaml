# podsim init init-drain-seeds.yaml && podsim test --seeds 20 (in an empty folder): must pass.
apiVersion: apps/v1
kind: Deployment
metadata: {name: w1}
spec:
  replicas: 3
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: w1}}
  template:
    metadata: {labels: {app: w1}}
    spec:
      initContainers: [{name: i0, image: "init:v1", restartPolicy: Always}]
      containers:
        - {name: c0, image: "app:v1", ports: [{containerPort: 8080}], readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 30, timeoutSeconds: 5}}
---
{apiVersion: v1, kind: Service, metadata: {name: w1}, spec: {selector: {app: w1}, ports: [{port: 80, targetPort: 8080}]}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: w1}, spec: {selector: {matchLabels: {app: w1}}, maxUnavailable: 1}}
