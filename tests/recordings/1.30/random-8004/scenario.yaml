description: Drawn at random with seed 8004.
duration: 130s
kubelet: {version: '1.30'}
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
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 4s, code: 0}
  migrate:
    exit: {after: 4s, code: 0}
  app:
    postStart: {takes: 3s, code: 1}
    onTerm: {after: 3s, code: 0}
actions:
- {at: 68s, delete: pod/web}
