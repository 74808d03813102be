description: Drawn at random with seed 8133.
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
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 10
        failureThreshold: 3
apps:
  app:
    exit: {after: 22s, code: 2}
  worker:
    faults:
    - {at: 24s, for: 36s, effect: pause}
    onTerm: {after: 4s, code: 143}
actions:
- at: 46s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
