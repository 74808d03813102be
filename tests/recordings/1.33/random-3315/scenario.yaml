description: Drawn at random with seed 3315.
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
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 3
        initialDelaySeconds: 12
apps:
  setup:
    exit: {after: 8s, code: 0}
  app:
    exit: {after: 32s, code: 2}
  worker:
    exit: {after: 5s, code: 1}
actions:
- {at: 59s, delete: pod/web}
