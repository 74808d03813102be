description: Drawn at random with seed 3052.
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
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 7
        failureThreshold: 1
    - name: worker
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 12
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 6s, code: 0}
  app:
    faults:
    - {after: 30s, effect: refuse}
  worker:
    exit: {after: 31s, code: 2}
    postStart: {takes: 2s, code: 0}
  cache:
    exit: {after: 6s, code: 2}
    postStart: {takes: 4s, code: 0}
    onTerm: ignore
actions:
- {at: 71s, delete: pod/web}
