description: Drawn at random with seed 3311.
duration: 130s
kubelet: {version: '1.33'}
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
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 7
        failureThreshold: 10
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 8
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 12
apps:
  app:
    onTerm: {after: 2s, code: 143}
  worker:
    exit: {after: 9s, code: 2}
    postStart: {takes: 2s, code: 0}
  cache:
    exit: {after: 15s, code: 1}
actions: []
