description: Drawn at random with seed 8039.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 5
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
      restartPolicy: Always
    containers:
    - {name: app, image: 'app:v1'}
apps:
  proxy:
    exit: {after: 8s, code: 1}
  app:
    onTerm: {after: 1s, code: 0}
actions: []
