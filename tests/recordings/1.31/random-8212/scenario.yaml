description: Drawn at random with seed 8212.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 4
    - {name: worker, image: 'app:v1'}
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 7
        failureThreshold: 3
apps:
  cache:
    exit: {after: 17s, code: 1}
actions: []
