description: The start waits for longer than its CPU takes.
duration: 50s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    containers:
    - name: app
      image: app:v1
      resources:
        limits: {cpu: 200m}
      readinessProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 2
apps:
  app:
    startup: 15s
    cpu: {start: 1s}
