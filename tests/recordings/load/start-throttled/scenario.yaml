description: Two seconds of CPU under a limit of 100m.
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
        limits: {cpu: 100m}
      readinessProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 2
apps:
  app:
    cpu: {start: 2s}
