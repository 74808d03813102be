description: Drawn at random with seed 8031.
duration: 130s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 15
    initContainers:
    - name: logs
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 10
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
      restartPolicy: Always
    containers:
    - {name: app, image: 'app:v1'}
apps:
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
actions: []
