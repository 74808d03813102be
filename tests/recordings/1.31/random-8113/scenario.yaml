description: Drawn at random with seed 8113.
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
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 2
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  migrate:
    exit: {after: 4s, code: 0}
  app:
    exit: {after: 35s, code: 2}
    postStart: {takes: 1s, code: 0}
actions:
- {at: 90s, delete: pod/web}
