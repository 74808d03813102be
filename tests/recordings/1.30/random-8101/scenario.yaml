description: Drawn at random with seed 8101.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 3
        failureThreshold: 10
        initialDelaySeconds: 8
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 3
        failureThreshold: 2
apps:
  app:
    faults:
    - {at: 69s, for: 30s, effect: pause}
actions: []
