description: Drawn at random with seed 8214.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: web
    labels: {app: web}
  spec:
    backoffLimit: 3
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: OnFailure
        terminationGracePeriodSeconds: 4
        containers:
        - {name: app, image: 'app:v1'}
apps:
  app:
    exit: {after: 33s, code: 0}
    onTerm: ignore
actions: []
