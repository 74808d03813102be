description: Drawn at random with seed 8035.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: logs
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 12
apps:
  logs:
    exit: {after: 12s, code: 2}
    postStart: {takes: 5s, code: 0}
  app: {startup: 11s}
actions:
- at: 91s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
