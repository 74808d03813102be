description: The load rises in long steps until two pods that serve 40 a second each collapse.
duration: 9m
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
        - name: app
          image: app:v1
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {app: web}
    ports:
    - {port: 8080}
apps:
  app:
    serves: {workers: 4, takes: 100ms}
traffic:
  web:
    rate: 60
    from: 15s
    changes:
    - {at: 2m, rate: 65}
    - {at: 3m, rate: 70}
    - {at: 4m, rate: 75}
    - {at: 5m, rate: 80}
    - {at: 8m, rate: 85}
    timeout: 1s
    retries: 2
