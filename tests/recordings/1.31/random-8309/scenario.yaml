description: Drawn at random with seed 8309.
duration: 130s
kubelet: {version: '1.31'}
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
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 4
        successThreshold: 2
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
    - name: cache
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 3
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
apps:
  app:
    exit: {after: 12s, code: 1}
    onTerm: {after: 5s, code: 0}
  worker:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 19s, code: 1}
    onTerm: {after: 1s, code: 143}
  cache:
    onTerm: {after: 3s, code: 143}
actions: []
