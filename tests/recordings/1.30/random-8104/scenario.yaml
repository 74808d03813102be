description: Drawn at random with seed 8104.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 7
        failureThreshold: 2
apps:
  logs:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 23s, code: 1}
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 11s, code: 1}
actions: []
