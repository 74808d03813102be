description: Drawn at random with seed 8310.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
    - {name: worker, image: 'app:v1'}
apps:
  app:
    faults:
    - {at: 30s, for: 32s, effect: pause}
  worker:
    startup: 14s
    onTerm: {after: 2s, code: 0}
actions:
- {at: 77s, delete: pod/web}
