description: Drawn at random with seed 3001.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - {name: app, image: 'app:v1'}
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  migrate:
    exit: {after: 5s, code: 0}
  app: {startup: 15s}
  worker:
    preStop: {takes: 8s, code: 0}
actions:
- {at: 58s, delete: pod/web}
