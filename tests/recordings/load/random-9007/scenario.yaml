description: Drawn at random with seed 9007.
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
    startup: 4s
    serves: {workers: 3, takes: 100ms}
traffic:
  web:
    rate: 14
    from: 30s
    changes:
    - {at: 50s, rate: 33, over: 12s}
    - {at: 83s, rate: 14}
    timeout: 3s
    retries: 0
