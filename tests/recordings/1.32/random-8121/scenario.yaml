description: Drawn at random with seed 8121.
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
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 3
        failureThreshold: 6
        initialDelaySeconds: 12
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 10
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 3
        failureThreshold: 3
apps:
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 5s, code: 1}
    onTerm: ignore
  worker:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 6s, code: 1}
  cache:
    startup: 14s
    onTerm: {after: 2s, code: 0}
actions: []
