description: Drawn at random with seed 8131.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 3
        failureThreshold: 10
        initialDelaySeconds: 12
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
    - name: worker
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 7
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - {name: cache, image: 'app:v1'}
apps:
  setup:
    exit: {after: 3s, code: 0}
  app: {startup: 16s}
  worker:
    preStop: {takes: 8s, code: 0}
actions: []
