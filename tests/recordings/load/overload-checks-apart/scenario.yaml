description: Checks are served apart, so the backlog grows until its memory ends the run.
duration: 3m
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
            limits: {memory: 128Mi}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 5
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {app: web}
    ports:
    - {port: 8080}
apps:
  app:
    serves: {workers: 4, takes: 100ms, checks: apart}
    memory: {start: 32Mi, perRequest: 128Ki}
traffic:
  web:
    rate: 20
    from: 15s
    changes:
    - {at: 30s, rate: 60}
    timeout: 3s
