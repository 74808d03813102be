description: Drawn at random with seed 3019.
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
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 10
        initialDelaySeconds: 8
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 3
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 6s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    startup: 34s
    preStop: {takes: 2s, code: 1}
  worker:
    exit: {after: 24s, code: 2}
    preStop: {takes: 4s, code: 0}
    onTerm: ignore
  cache:
    postStart: {takes: 2s, code: 0}
actions:
- at: 65s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
