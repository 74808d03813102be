description: Drawn at random with seed 3105.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: setup, image: 'app:v1'}
    - name: logs
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 10
        failureThreshold: 3
      restartPolicy: Always
    containers:
    - {name: app, image: 'app:v1'}
apps:
  setup:
    exit: {after: 4s, code: 0}
  logs:
    faults:
    - {after: 31s, effect: refuse}
  app:
    faults:
    - {after: 33s, effect: refuse}
actions:
- {at: 84s, delete: pod/web}
