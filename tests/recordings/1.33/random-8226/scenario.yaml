description: Drawn at random with seed 8226.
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
    - {name: proxy, image: 'app:v1', restartPolicy: Always}
    containers:
    - {name: app, image: 'app:v1'}
    - name: worker
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 12s, code: 1}
  worker:
    preStop: {takes: 5s, code: 0}
actions: []
