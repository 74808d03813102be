description: Drawn at random with seed 8127.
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
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 6
        timeoutSeconds: 3
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 3
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 12
apps:
  app: {onTerm: ignore}
actions: []
