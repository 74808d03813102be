apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, tier: front}
    spec:
      containers:
        - name: app
          image: web:v1
          ports: [{containerPort: 80}]
          env: [{name: MODE, value: "on"}]
          resources:
            requests: {cpu: 100m, memory: 32Mi}
          readinessProbe:
            httpGet: {port: 80}
            periodSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports: [{port: 80}]
