description: Drawn at random with seed 8021.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 6
        timeoutSeconds: 3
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
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 12
    - name: cache
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 3
        failureThreshold: 1
        successThreshold: 2
apps:
  migrate:
    exit: {after: 7s, code: 0}
  app:
    postStart: {takes: 6s, code: 0}
  worker:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 16s, code: 1}
    onTerm: ignore
  cache:
    faults:
    - {after: 25s, effect: hang}
actions: []
