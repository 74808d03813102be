description: Drawn at random with seed 8311.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 12
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 12
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 4
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 7
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        tcpSocket: {port: 9003}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 4
apps:
  migrate:
    exit: {after: 7s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 70s, for: 5s, effect: fail}
  worker:
    exit: {after: 6s, code: 1}
    postStart: {takes: 1s, code: 0}
    onTerm: {after: 8s, code: 0}
actions:
- {at: 78s, delete: pod/web}
