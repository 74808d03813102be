description: Drawn at random with seed 8337.
duration: 130s
kubelet: {version: '1.34'}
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
    - name: proxy
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 1
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 4
apps:
  setup:
    exit: {after: 6s, code: 0}
actions: []
