description: Drawn at random with seed 8207.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 4
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 3
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 3
        failureThreshold: 1
apps:
  logs:
    exit: {after: 23s, code: 0}
    postStart: {takes: 2s, code: 0}
  app:
    faults:
    - {at: 45s, for: 8s, effect: pause}
actions: []
