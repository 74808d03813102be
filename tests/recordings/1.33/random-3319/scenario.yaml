description: Drawn at random with seed 3319.
duration: 130s
kubelet: {version: '1.33'}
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
        terminationGracePeriodSeconds: 15
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9000}
            periodSeconds: 3
            failureThreshold: 10
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 5
            failureThreshold: 1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 7
            failureThreshold: 2
            initialDelaySeconds: 8
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 10
            failureThreshold: 2
            initialDelaySeconds: 4
        - name: cache
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 5
            failureThreshold: 2
apps:
  app:
    faults:
    - {after: 16s, effect: fail}
  worker:
    exit: {after: 29s, code: 0}
    onTerm: {after: 8s, code: 0}
  cache:
    exit: {after: 31s, code: 0}
    onTerm: {after: 1s, code: 143}
actions:
- at: 60s
  scale: {of: deployment/web, replicas: 2}
