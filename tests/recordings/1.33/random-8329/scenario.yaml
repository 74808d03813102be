description: Drawn at random with seed 8329.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: migrate, image: 'app:v1'}
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 3
        timeoutSeconds: 3
    - name: worker
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9003}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 4
apps:
  migrate:
    exit: {after: 1s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  setup:
    exit: {after: 8s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 49s, for: 25s, effect: fail}
    onTerm: ignore
  worker: {startup: 17s}
actions:
- at: 58s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
