description: Drawn at random with seed 8218.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 8s, code: 0}
  app:
    exit: {after: 18s, code: 1}
    preStop: {takes: 3s, code: 0}
actions:
- {at: 80s, delete: pod/web}
