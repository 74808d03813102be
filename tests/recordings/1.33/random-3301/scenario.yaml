description: Drawn at random with seed 3301.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - {name: app, image: 'app:v1'}
    - name: worker
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 3
        failureThreshold: 2
        successThreshold: 2
apps:
  setup:
    exit: {after: 7s, code: 0}
  worker:
    exit: {after: 9s, code: 2}
actions:
- at: 40s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
