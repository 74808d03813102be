description: Drawn at random with seed 3201.
duration: 130s
kubelet: {version: '1.32'}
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
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 3
        timeoutSeconds: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 12
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 10
        failureThreshold: 1
        successThreshold: 2
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 10
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  migrate:
    exit: {after: 2s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 50s, for: 29s, effect: pause}
    preStop: {takes: 4s, code: 0}
  worker:
    exit: {after: 10s, code: 0}
    onTerm: ignore
  cache:
    preStop: {takes: 1s, code: 0}
actions: []
