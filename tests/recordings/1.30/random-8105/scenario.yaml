description: Drawn at random with seed 8105.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 2
        successThreshold: 2
apps:
  app:
    exit: {after: 15s, code: 1}
    postStart: {takes: 8s, code: 0}
  worker:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 25s, code: 1}
actions: []
