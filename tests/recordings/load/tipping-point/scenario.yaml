description: The load rises by two requests a second every 15 s, until the pods collapse.
duration: 5m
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
    rate: 52
    from: 15s
    changes:
    - {at: 30s, rate: 54}
    - {at: 45s, rate: 56}
    - {at: 60s, rate: 58}
    - {at: 75s, rate: 60}
    - {at: 90s, rate: 62}
    - {at: 105s, rate: 64}
    - {at: 120s, rate: 66}
    - {at: 135s, rate: 68}
    - {at: 150s, rate: 70}
    - {at: 165s, rate: 72}
    - {at: 180s, rate: 74}
    - {at: 195s, rate: 76}
    - {at: 210s, rate: 78}
    - {at: 225s, rate: 80}
    - {at: 240s, rate: 82}
    - {at: 255s, rate: 84}
    timeout: 1s
    retries: 2
