description: Drawn at random with seed 8116.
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
    terminationGracePeriodSeconds: 15
    initContainers:
    - name: logs
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 5
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 12
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 10
        failureThreshold: 3
        successThreshold: 2
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 10
        failureThreshold: 6
        initialDelaySeconds: 12
apps:
  logs:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 5s, code: 1}
    postStart: {takes: 6s, code: 0}
  migrate:
    exit: {after: 2s, code: 0}
  app: {startup: 8s}
  worker:
    exit: {after: 30s, code: 1}
actions:
- {at: 89s, delete: pod/web}
