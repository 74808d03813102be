description: Drawn at random with seed 8038.
duration: 130s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 10
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 4
apps:
  app:
    faults:
    - {after: 39s, effect: refuse}
actions:
- {at: 37s, delete: pod/web}
