description: Drawn at random with seed 3316.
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
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 1
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 10
        failureThreshold: 3
apps:
  setup:
    exit: {after: 1s, code: 0}
  migrate:
    exit: {after: 2s, code: 0}
  app:
    faults:
    - {at: 26s, for: 20s, effect: pause}
  worker:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 4s, code: 1}
actions: []
