description: Drawn at random with seed 3115.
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
        - {name: setup, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 10
            failureThreshold: 2
            initialDelaySeconds: 4
            successThreshold: 2
apps:
  setup:
    exit: {after: 8s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 48s, for: 28s, effect: fail}
actions:
- at: 49s
  scale: {of: deployment/web, replicas: 2}
