description: Drawn at random with seed 8125.
duration: 130s
kubelet: {version: '1.33'}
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
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 7
        failureThreshold: 10
        initialDelaySeconds: 12
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
        successThreshold: 2
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 3
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 4
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 3
        failureThreshold: 3
apps:
  migrate:
    exit: {after: 6s, code: 0}
  app:
    exit: {after: 32s, code: 1}
  worker:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 9s, code: 1}
    onTerm: {after: 6s, code: 0}
actions:
- {at: 73s, delete: pod/web}
