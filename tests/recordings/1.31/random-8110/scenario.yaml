description: Drawn at random with seed 8110.
duration: 130s
kubelet: {version: '1.31'}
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
        initContainers:
        - name: logs
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9000}
            periodSeconds: 7
            failureThreshold: 10
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 5
            failureThreshold: 3
          restartPolicy: Always
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9001}
            periodSeconds: 10
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 7
            failureThreshold: 2
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 3
            failureThreshold: 2
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 7
            failureThreshold: 1
apps:
  logs:
    exit: {after: 7s, code: 0}
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 19s, code: 1}
  worker:
    exit: {after: 6s, code: 0}
    onTerm: ignore
actions:
- at: 30s
  scale: {of: deployment/web, replicas: 2}
