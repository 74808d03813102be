description: Drawn at random with seed 3112.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: logs
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 3
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 10
        failureThreshold: 3
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  logs: {startup: 25s}
  app:
    startup: 14s
    postStart: {takes: 3s, code: 0}
    preStop: {takes: 2s, code: 0}
  worker:
    postStart: {takes: 8s, code: 0}
actions: []
