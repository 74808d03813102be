description: The start needs more memory than the limit gives.
duration: 90s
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
        limits: {memory: 64Mi}
apps:
  app:
    startup: 10s
    memory: {start: 128Mi}
