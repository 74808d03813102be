description: Drawn at random with seed 3051.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {app: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Always
        terminationGracePeriodSeconds: 4
        containers:
        - name: app
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 10
            failureThreshold: 2
            initialDelaySeconds: 4
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 5
            failureThreshold: 2
            initialDelaySeconds: 12
        - name: cache
          image: app:v1
          readinessProbe:
            tcpSocket: {port: 9002}
            periodSeconds: 5
            failureThreshold: 2
            initialDelaySeconds: 12
apps:
  app:
    faults:
    - {at: 22s, for: 10s, effect: fail}
  worker: {startup: 10s}
  cache: {onTerm: ignore}
actions:
- at: 88s
  scale: {of: deployment/web, replicas: 2}
