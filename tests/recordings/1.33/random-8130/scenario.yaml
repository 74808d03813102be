description: Drawn at random with seed 8130.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 12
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
        periodSeconds: 3
        failureThreshold: 10
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 3
        failureThreshold: 3
    - name: cache
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9003}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 8
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  proxy:
    faults:
    - {at: 21s, for: 20s, effect: fail}
    preStop: {takes: 1s, code: 0}
    onTerm: ignore
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 16s, code: 1}
    preStop: {takes: 4s, code: 0}
  worker:
    faults:
    - {at: 47s, for: 12s, effect: fail}
    onTerm: ignore
  cache:
    preStop: {takes: 1s, code: 0}
    onTerm: ignore
actions: []
