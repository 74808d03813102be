description: Drawn at random with seed 3206.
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
    terminationGracePeriodSeconds: 10
    containers:
    - {name: app, image: 'app:v1'}
apps:
  app:
    faults:
    - {at: 61s, for: 37s, effect: fail}
actions:
- {at: 79s, delete: pod/web}
