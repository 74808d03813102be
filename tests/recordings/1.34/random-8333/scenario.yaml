description: Drawn at random with seed 8333.
duration: 130s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 10
        failureThreshold: 1
        successThreshold: 2
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 10
        initialDelaySeconds: 4
      livenessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    startup: 17s
    preStop: {takes: 8s, code: 0}
  worker:
    startup: 29s
    onTerm: {after: 1s, code: 143}
  cache:
    startup: 31s
    preStop: {takes: 4s, code: 0}
    onTerm: {after: 3s, code: 143}
actions: []
