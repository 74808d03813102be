description: Drawn at random with seed 9001.
duration: 4m
kubelet: {version: '1.34'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: app
          image: app:v1
          resources:
            limits: {cpu: 100m, memory: 72Mi}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 3
            timeoutSeconds: 3
apps:
  app:
    cpu: {start: 1600ms}
    memory: {start: 24Mi, growth: 102Mi/1m}
