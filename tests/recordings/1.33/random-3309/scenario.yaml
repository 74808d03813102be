description: Drawn at random with seed 3309.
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
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 4
    - {name: worker, image: 'app:v1'}
apps:
  app: {startup: 14s}
actions: []
