description: Drawn at random with seed 8232.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 4
        timeoutSeconds: 3
apps: {}
actions: []
