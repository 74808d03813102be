description: Drawn at random with seed 8201.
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
        terminationGracePeriodSeconds: 15
        initContainers:
        - {name: migrate, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          readinessProbe:
            exec:
              command: [check]
            periodSeconds: 3
            failureThreshold: 1
            timeoutSeconds: 3
            successThreshold: 2
        - name: worker
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9002}
            periodSeconds: 7
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 5
            failureThreshold: 1
            initialDelaySeconds: 12
apps:
  migrate:
    exit: {after: 8s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 53s, for: 17s, effect: pause}
  worker:
    faults:
    - {after: 29s, effect: fail}
actions:
- at: 65s
  scale: {of: deployment/web, replicas: 2}
