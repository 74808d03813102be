description: Drawn at random with seed 3302.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - {name: setup, image: 'app:v1'}
    - name: logs
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 8
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 12
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 5s, code: 0}
  logs:
    exit: {after: 15s, code: 0}
    preStop: {takes: 8s, code: 0}
  app:
    startup: 30s
    postStart: {takes: 6s, code: 0}
actions:
- {at: 83s, delete: pod/web}
