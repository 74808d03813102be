description: Drawn at random with seed 3453.
duration: 130s
kubelet: {version: '1.34'}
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
        periodSeconds: 10
        failureThreshold: 10
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 3
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 10
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 1
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 4
        timeoutSeconds: 3
apps:
  app:
    onTerm: {after: 6s, code: 0}
  worker:
    exit: {after: 19s, code: 0}
actions: []
