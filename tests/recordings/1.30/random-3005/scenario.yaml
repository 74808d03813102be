description: Drawn at random with seed 3005.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 10
        failureThreshold: 3
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 12
      livenessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 10
        failureThreshold: 2
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  migrate:
    exit: {after: 2s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {after: 35s, effect: fail}
  worker:
    faults:
    - {at: 30s, for: 25s, effect: pause}
  cache:
    preStop: {takes: 4s, code: 0}
actions: []
