description: Drawn at random with seed 8319.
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
    containers:
    - name: app
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  app:
    startup: 14s
    postStart: {takes: 6s, code: 0}
actions:
- at: 41s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
