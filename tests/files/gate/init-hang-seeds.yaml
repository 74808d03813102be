# podsim init init-hang-seeds.yaml && podsim test --seeds 20 (in an empty folder): must pass.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: w1}
spec:
  serviceName: w1
  selector: {matchLabels: {app: w1}}
  template:
    metadata: {labels: {app: w1}}
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: c0
          image: app:v1
          readinessProbe: {grpc: {port: 8080}, periodSeconds: 15, failureThreshold: 5, timeoutSeconds: 2}
          livenessProbe: {exec: {command: [chk]}, failureThreshold: 1}
