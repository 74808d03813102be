description: Drawn at random with seed 8305.
duration: 130s
kubelet: {version: '1.30'}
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
    - name: worker
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app: {startup: 30s}
  worker:
    faults:
    - {at: 61s, for: 36s, effect: fail}
    preStop: {takes: 4s, code: 0}
actions:
- at: 79s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
