description: Drawn at random with seed 8103.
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
        terminationGracePeriodSeconds: 30
        initContainers:
        - name: logs
          image: app:v1
          lifecycle:
            preStop:
              exec:
                command: [hook]
          restartPolicy: Always
        - {name: migrate, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9002}
            periodSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 7
            failureThreshold: 1
            successThreshold: 2
        - {name: worker, image: 'app:v1'}
apps:
  logs:
    exit: {after: 15s, code: 0}
    preStop: {takes: 4s, code: 0}
  migrate:
    exit: {after: 8s, code: 0}
  app:
    exit: {after: 4s, code: 1}
  worker:
    faults:
    - {at: 59s, for: 14s, effect: pause}
actions:
- at: 73s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
