description: Drawn at random with seed 8005.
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
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 7
        failureThreshold: 1
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 2
apps:
  app: {startup: 30s}
  worker: {startup: 15s, onTerm: ignore}
actions: []
