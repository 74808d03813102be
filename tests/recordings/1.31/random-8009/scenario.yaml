description: Drawn at random with seed 8009.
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
    - {name: setup, image: 'app:v1'}
    containers:
    - {name: app, image: 'app:v1'}
apps:
  setup:
    exit: {after: 6s, code: 0}
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 15s, code: 1}
actions: []
