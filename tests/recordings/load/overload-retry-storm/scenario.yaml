description: A pause of 8 s ends, and retries keep the collapse going until the load falls.
duration: 4m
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
    serves: {workers: 4, takes: 100ms}
    faults:
    - {at: 30s, for: 8s, effect: pause}
traffic:
  web:
    rate: 28
    from: 10s
    changes:
    - {at: 90s, rate: 4}
    timeout: 2s
    retries: 1
