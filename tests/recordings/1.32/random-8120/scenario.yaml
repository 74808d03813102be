description: Drawn at random with seed 8120.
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
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  app:
    preStop: {takes: 2s, code: 0}
    onTerm: ignore
  worker:
    postStart: {takes: 1s, code: 0}
    onTerm: ignore
actions:
- {at: 87s, delete: pod/web}
