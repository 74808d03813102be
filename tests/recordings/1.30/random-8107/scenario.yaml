description: Drawn at random with seed 8107.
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
    - {name: setup, image: 'app:v1'}
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 6
        initialDelaySeconds: 4
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
    - name: worker
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 3
        failureThreshold: 1
        initialDelaySeconds: 8
        successThreshold: 2
    - {name: cache, image: 'app:v1'}
apps:
  setup:
    exit: {after: 6s, code: 0}
  proxy:
    faults:
    - {after: 15s, effect: fail}
    preStop: {takes: 4s, code: 0}
  cache:
    onTerm: {after: 3s, code: 0}
actions: []
