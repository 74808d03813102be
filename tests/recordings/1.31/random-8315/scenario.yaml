description: Drawn at random with seed 8315.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    exit: {after: 26s, code: 1}
    preStop: {takes: 3s, code: 1}
    onTerm: {after: 2s, code: 0}
actions: []
