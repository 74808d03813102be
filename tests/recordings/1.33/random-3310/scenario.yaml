description: Drawn at random with seed 3310.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 3
        failureThreshold: 10
        initialDelaySeconds: 12
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 12
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 5
        failureThreshold: 6
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 1
apps:
  setup:
    exit: {after: 4s, code: 0}
  app:
    faults:
    - {after: 17s, effect: fail}
    postStart: {takes: 2s, code: 0}
  worker:
    exit: {after: 32s, code: 0}
    postStart: {takes: 7s, code: 0}
    onTerm: {after: 2s, code: 0}
  cache:
    onTerm: {after: 6s, code: 143}
actions:
- at: 56s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
