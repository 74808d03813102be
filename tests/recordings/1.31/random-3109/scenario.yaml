description: Drawn at random with seed 3109.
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
        terminationGracePeriodSeconds: 30
        initContainers:
        - name: logs
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9000}
            periodSeconds: 5
            failureThreshold: 10
          lifecycle:
            preStop:
              exec:
                command: [hook]
          restartPolicy: Always
        - {name: migrate, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 3
            failureThreshold: 2
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 10
            failureThreshold: 3
            initialDelaySeconds: 12
apps:
  logs:
    startup: 34s
    preStop: {takes: 8s, code: 1}
  migrate:
    exit: {after: 7s, code: 0}
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 18s, code: 1}
actions:
- at: 52s
  scale: {of: deployment/web, replicas: 2}
