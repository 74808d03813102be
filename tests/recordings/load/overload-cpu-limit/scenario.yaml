description: The CPU limit is what bounds the capacity.
duration: 2m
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
        - name: app
          image: app:v1
          resources:
            limits: {cpu: 100m}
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
    cpu: {perRequest: 5ms}
traffic:
  web:
    rate: 10
    from: 10s
    changes:
    - {at: 30s, rate: 30}
    - {at: 55s, rate: 10}
    timeout: 3s
