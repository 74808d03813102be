description: Drawn at random with seed 3351.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 10
        failureThreshold: 2
apps:
  migrate:
    exit: {after: 7s, code: 0}
  app:
    faults:
    - {after: 37s, effect: refuse}
actions:
- at: 44s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
