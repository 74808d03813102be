description: Drawn at random with seed 8026.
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
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 1
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 4
apps: {}
actions:
- at: 70s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
