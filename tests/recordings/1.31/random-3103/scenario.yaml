description: Drawn at random with seed 3103.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        timeoutSeconds: 3
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 10
        failureThreshold: 2
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 7
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
        successThreshold: 2
    - name: worker
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 7
        failureThreshold: 10
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 3
        failureThreshold: 2
apps:
  logs: {startup: 30s}
  app:
    exit: {after: 16s, code: 0}
  worker: {startup: 15s}
actions:
- {at: 79s, delete: pod/web}
