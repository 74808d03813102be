description: Drawn at random with seed 3108.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: logs
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 4
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 5
        failureThreshold: 10
apps:
  logs: {startup: 27s}
  app:
    onTerm: {after: 2s, code: 143}
actions:
- {at: 52s, delete: pod/web}
