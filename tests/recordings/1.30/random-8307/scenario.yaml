description: Drawn at random with seed 8307.
duration: 130s
kubelet: {version: '1.30'}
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
    - name: proxy
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 6
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    - {name: setup, image: 'app:v1'}
    containers:
    - {name: app, image: 'app:v1'}
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  proxy:
    startup: 14s
    postStart: {takes: 3s, code: 0}
    preStop: {takes: 1s, code: 0}
    onTerm: {after: 7s, code: 0}
  setup:
    exit: {after: 5s, code: 0}
  app:
    exit: {after: 23s, code: 0}
  worker:
    faults:
    - {after: 24s, effect: refuse}
    postStart: {takes: 3s, code: 0}
actions:
- {at: 41s, delete: pod/web}
