description: The same start behind a startup probe.
duration: 1m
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
      startupProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 3
        failureThreshold: 20
      livenessProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 5
apps:
  app:
    cpu: {start: 2s}
