description: Drawn at random with seed 3202.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: logs, image: 'app:v1', restartPolicy: Always}
    containers:
    - {name: app, image: 'app:v1'}
apps:
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 21s, code: 1}
    onTerm: {after: 2s, code: 143}
actions: []
