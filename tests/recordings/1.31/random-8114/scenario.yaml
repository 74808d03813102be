description: Drawn at random with seed 8114.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 4
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 4
apps:
  migrate:
    exit: {after: 4s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {after: 14s, effect: fail}
actions: []
