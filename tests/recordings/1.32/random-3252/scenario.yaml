description: Drawn at random with seed 3252.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: logs
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 8
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 3
        failureThreshold: 10
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 12
        timeoutSeconds: 3
    - name: worker
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 3
        failureThreshold: 1
        initialDelaySeconds: 4
        successThreshold: 2
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 4
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 3
        failureThreshold: 1
apps:
  logs:
    faults:
    - {at: 62s, for: 14s, effect: fail}
  cache:
    faults:
    - {after: 20s, effect: hang}
actions: []
