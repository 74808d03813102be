description: The limit stretches the start past its liveness probe.
duration: 2m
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
        limits: {cpu: 80m}
      livenessProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 5
apps:
  app:
    cpu: {start: 2s}
