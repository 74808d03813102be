description: Drawn at random with seed 3107.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 4
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 8
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  logs:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 5s, code: 1}
  app:
    startup: 10s
    onTerm: {after: 1s, code: 143}
  worker:
    faults:
    - {at: 46s, for: 12s, effect: pause}
    onTerm: ignore
  cache:
    exit: {after: 29s, code: 0}
    postStart: {takes: 7s, code: 0}
actions: []
