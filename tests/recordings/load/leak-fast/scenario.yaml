description: A leak that ends in the back-off.
duration: 3m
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
        limits: {memory: 96Mi}
      readinessProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 3
apps:
  app:
    startup: 4s
    memory: {start: 48Mi, growth: 4Mi/1s}
