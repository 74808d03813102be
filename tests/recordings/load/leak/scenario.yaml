description: A leak reaches the limit every 48 s.
duration: 4m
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
        limits: {memory: 128Mi}
apps:
  app:
    memory: {start: 32Mi, growth: 2Mi/1s}
