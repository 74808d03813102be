description: Drawn at random with seed 8012.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 10
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 7
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 3
        initialDelaySeconds: 12
        timeoutSeconds: 3
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 7
        failureThreshold: 6
        initialDelaySeconds: 12
    - name: cache
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 3
        failureThreshold: 10
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 7
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 13s, code: 1}
  cache:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 11s, code: 1}
    preStop: {takes: 8s, code: 0}
actions: []
