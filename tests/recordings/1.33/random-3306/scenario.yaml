description: Drawn at random with seed 3306.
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
    terminationGracePeriodSeconds: 4
    containers:
    - {name: app, image: 'app:v1'}
apps:
  app:
    exit: {after: 9s, code: 1}
actions: []
