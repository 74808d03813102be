description: Drawn at random with seed 3253.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {app: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Always
        terminationGracePeriodSeconds: 30
        containers:
        - {name: app, image: 'app:v1'}
apps:
  app:
    faults:
    - {at: 53s, for: 35s, effect: pause}
actions:
- at: 55s
  scale: {of: deployment/web, replicas: 2}
