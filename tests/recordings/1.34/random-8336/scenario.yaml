description: Drawn at random with seed 8336.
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
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 4
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  migrate:
    exit: {after: 1s, code: 0}
  app:
    startup: 9s
    postStart: {takes: 3s, code: 0}
actions:
- at: 45s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
