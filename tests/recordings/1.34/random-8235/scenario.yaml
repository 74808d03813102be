description: Drawn at random with seed 8235.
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
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - {name: app, image: 'app:v1'}
    - name: worker
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 6
        initialDelaySeconds: 8
        timeoutSeconds: 3
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 8
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 7
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 1
apps:
  migrate:
    exit: {after: 1s, code: 0}
  app:
    exit: {after: 30s, code: 0}
  worker:
    startup: 18s
    postStart: {takes: 2s, code: 0}
    onTerm: {after: 5s, code: 0}
  cache: {startup: 13s}
actions: []
