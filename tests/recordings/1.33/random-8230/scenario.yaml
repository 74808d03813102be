description: Drawn at random with seed 8230.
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
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  migrate:
    exit: {after: 3s, code: 0}
  app:
    startup: 15s
    preStop: {takes: 1s, code: 1}
actions: []
