description: Drawn at random with seed 8231.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 15
    initContainers:
    - name: logs
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 7
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 12
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 3
        failureThreshold: 6
        initialDelaySeconds: 12
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 4
apps:
  logs:
    postStart: {takes: 1s, code: 1}
  app: {startup: 11s}
  worker:
    exit: {after: 19s, code: 1}
actions:
- at: 94s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
