description: Drawn at random with seed 8138.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: migrate, image: 'app:v1'}
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 12
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 8
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 7
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9004}
        periodSeconds: 10
        failureThreshold: 3
apps:
  migrate:
    exit: {after: 7s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  setup:
    exit: {after: 6s, code: 0}
  app: {startup: 28s}
  worker:
    preStop: {takes: 5s, code: 1}
actions: []
