description: Drawn at random with seed 3111.
duration: 130s
kubelet: {version: '1.31'}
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
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 10
        failureThreshold: 10
        initialDelaySeconds: 8
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 8
apps:
  app:
    preStop: {takes: 4s, code: 0}
  worker:
    exit: {after: 33s, code: 0}
actions:
- at: 28s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
