description: Drawn at random with seed 8033.
duration: 130s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: setup, image: 'app:v1'}
    - {name: logs, image: 'app:v1', restartPolicy: Always}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 1
apps:
  setup:
    exit: {after: 7s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  logs:
    faults:
    - {after: 40s, effect: refuse}
  app:
    faults:
    - {at: 54s, for: 32s, effect: pause}
actions: []
