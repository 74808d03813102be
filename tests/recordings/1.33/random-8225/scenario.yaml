description: Drawn at random with seed 8225.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 10
        failureThreshold: 1
apps:
  setup:
    exit: {after: 3s, code: 0}
  app:
    faults:
    - {at: 65s, for: 16s, effect: fail}
    onTerm: {after: 8s, code: 143}
actions: []
