description: Drawn at random with seed 3011.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: migrate, image: 'app:v1'}
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 12
        timeoutSeconds: 3
apps:
  migrate:
    exit: {after: 5s, code: 0}
  setup:
    exit: {after: 5s, code: 0}
actions:
- at: 78s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
