description: A new run is three times as slow at first, and meets its whole share.
duration: 150s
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
        - {name: app, image: 'app:v1'}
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
    serves:
      workers: 4
      takes: 100ms
      warmup: {for: 1m, slower: 3}
traffic:
  web: {rate: 26, from: 5s, timeout: 3s}
