description: Drawn at random with seed 3214.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 10
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    preStop: {takes: 1s, code: 1}
    onTerm: {after: 8s, code: 0}
actions: []
