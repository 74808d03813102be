description: Drawn at random with seed 3213.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 5
        failureThreshold: 6
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 7
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  app:
    exit: {after: 25s, code: 1}
    postStart: {takes: 5s, code: 0}
actions:
- {at: 78s, delete: pod/web}
