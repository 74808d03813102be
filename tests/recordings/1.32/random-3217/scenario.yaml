description: Drawn at random with seed 3217.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 10
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - {name: worker, image: 'app:v1'}
apps:
  setup:
    exit: {after: 1s, code: 0}
  app:
    preStop: {takes: 5s, code: 0}
    onTerm: ignore
  worker:
    exit: {after: 19s, code: 0}
    onTerm: {after: 8s, code: 143}
actions:
- {at: 95s, delete: pod/web}
