description: Drawn at random with seed 3308.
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
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 5
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 12
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 12
    - name: cache
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9003}
        periodSeconds: 5
        failureThreshold: 6
      readinessProbe:
        tcpSocket: {port: 9003}
        periodSeconds: 7
        failureThreshold: 3
apps:
  migrate:
    exit: {after: 1s, code: 0}
  app:
    exit: {after: 22s, code: 0}
    preStop: {takes: 6s, code: 1}
  worker:
    faults:
    - {after: 12s, effect: hang}
  cache:
    faults:
    - {after: 30s, effect: fail}
actions: []
