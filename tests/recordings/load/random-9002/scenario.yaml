description: Drawn at random with seed 9002.
duration: 4m
kubelet: {version: '1.34'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 2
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
    startup: 0s
    serves: {workers: 5, takes: 100ms}
traffic:
  web:
    rate: 35
    from: 30s
    changes:
    - {at: 50s, rate: 147, over: 19s}
    - {at: 90s, rate: 35}
    timeout: 1s
    retries: 1
