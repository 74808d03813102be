description: Drawn at random with seed 8331.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: setup, image: 'app:v1'}
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 10
        failureThreshold: 2
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 3
        initialDelaySeconds: 12
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 5
        failureThreshold: 6
        initialDelaySeconds: 4
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 10
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 3
        failureThreshold: 1
apps:
  setup:
    exit: {after: 3s, code: 0}
  proxy:
    faults:
    - {at: 25s, for: 36s, effect: pause}
  app:
    exit: {after: 35s, code: 1}
    onTerm: {after: 3s, code: 0}
  worker:
    faults:
    - {after: 14s, effect: hang}
actions: []
