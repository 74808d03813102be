description: Drawn at random with seed 8221.
duration: 130s
kubelet: {version: '1.32'}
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
    - {name: app, image: 'app:v1'}
apps:
  migrate:
    exit: {after: 7s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
actions: []
