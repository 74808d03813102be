description: Drawn at random with seed 8208.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 8
apps:
  app:
    faults:
    - {after: 26s, effect: fail}
actions:
- {at: 70s, delete: pod/web}
