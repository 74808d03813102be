description: Drawn at random with seed 3104.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 10
        timeoutSeconds: 3
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 7
        failureThreshold: 6
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 5
        failureThreshold: 3
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 3
apps:
  setup:
    exit: {after: 5s, code: 0}
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 6s, code: 1}
  worker:
    preStop: {takes: 7s, code: 1}
    onTerm: {after: 5s, code: 143}
  cache:
    exit: {after: 25s, code: 2}
actions: []
