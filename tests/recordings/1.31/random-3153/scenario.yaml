description: Drawn at random with seed 3153.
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
        periodSeconds: 5
        failureThreshold: 3
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 7
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 8
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  app:
    exit: {after: 31s, code: 0}
  worker:
    exit: {after: 22s, code: 2}
    postStart: {takes: 6s, code: 1}
actions: []
