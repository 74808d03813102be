description: Drawn at random with seed 8025.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 6s, code: 0}
  app:
    exit: {after: 24s, code: 1}
    postStart: {takes: 6s, code: 0}
    preStop: {takes: 3s, code: 1}
actions:
- at: 31s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
