description: Drawn at random with seed 8318.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 6
        initialDelaySeconds: 12
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
        successThreshold: 2
apps:
  app:
    faults:
    - {after: 29s, effect: refuse}
actions:
- {at: 85s, delete: pod/web}
