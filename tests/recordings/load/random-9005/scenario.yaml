description: Drawn at random with seed 9005.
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
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 10
            timeoutSeconds: 3
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {app: web}
    ports:
    - {port: 8080}
apps:
  app:
    listen: [8080]
    startup: 6s
    serves: {workers: 4, takes: 100ms}
traffic:
  web:
    rate: 17
    from: 30s
    changes:
    - {at: 50s, rate: 49, over: 10s}
    - {at: 78s, rate: 17}
    timeout: 3s
    retries: 1
