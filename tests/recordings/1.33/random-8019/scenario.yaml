description: Drawn at random with seed 8019.
duration: 130s
kubelet: {version: '1.33'}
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
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 3
        failureThreshold: 2
apps:
  app:
    exit: {after: 14s, code: 0}
    onTerm: {after: 7s, code: 143}
actions:
- at: 54s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
