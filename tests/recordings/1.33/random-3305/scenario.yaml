description: Drawn at random with seed 3305.
duration: 130s
kubelet: {version: '1.33'}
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
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 10
        failureThreshold: 10
        initialDelaySeconds: 4
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 7
        failureThreshold: 3
      restartPolicy: Always
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 8
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9003}
        periodSeconds: 5
        failureThreshold: 3
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 1
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9004}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 4
apps:
  proxy:
    exit: {after: 5s, code: 1}
    onTerm: ignore
  setup:
    exit: {after: 5s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    exit: {after: 32s, code: 2}
    postStart: {takes: 3s, code: 0}
    preStop: {takes: 6s, code: 1}
    onTerm: ignore
  worker:
    exit: {after: 18s, code: 1}
  cache:
    exit: {after: 19s, code: 1}
actions: []
