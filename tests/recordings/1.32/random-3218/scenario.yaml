description: Drawn at random with seed 3218.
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
    terminationGracePeriodSeconds: 15
    containers:
    - {name: app, image: 'app:v1'}
    - name: worker
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  app:
    exit: {after: 17s, code: 1}
    onTerm: ignore
  worker:
    exit: {after: 20s, code: 1}
    postStart: {takes: 1s, code: 0}
    preStop: {takes: 5s, code: 0}
actions:
- at: 30s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
