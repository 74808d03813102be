description: Drawn at random with seed 9003.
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
            timeoutSeconds: 1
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
    startup: 3s
    serves: {workers: 3, takes: 100ms, queue: 20}
traffic:
  web:
    rate: 13
    from: 30s
    changes:
    - {at: 50s, rate: 42, over: 19s}
    - {at: 110s, rate: 13}
    timeout: 1s
    retries: 1
