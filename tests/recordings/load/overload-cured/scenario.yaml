description: The same load and stall, with a bounded queue.
duration: 4m
kubelet: {version: '1.34'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 3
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
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 5
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {app: web}
    ports:
    - {port: 8080}
apps:
  app:
    startup: 8s
    serves: {workers: 4, takes: 100ms, queue: 20}
    overrides:
    - when: {pods: 0}
      faults:
      - {at: 1m, for: 40s, effect: pause}
traffic:
  web:
    rate: 60
    from: 25s
    changes:
    - {at: 40s, rate: 96, over: 10s}
    timeout: 2s
    retries: 2
