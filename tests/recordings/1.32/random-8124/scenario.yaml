description: Drawn at random with seed 8124.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 10
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 10
        failureThreshold: 2
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 3
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 12
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 12
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 3
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 3
        failureThreshold: 3
        successThreshold: 2
apps:
  logs:
    exit: {after: 24s, code: 1}
    preStop: {takes: 6s, code: 0}
    onTerm: ignore
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
    onTerm: {after: 8s, code: 143}
  worker:
    startup: 32s
    postStart: {takes: 4s, code: 0}
  cache:
    exit: {after: 4s, code: 2}
actions:
- {at: 56s, delete: pod/web}
