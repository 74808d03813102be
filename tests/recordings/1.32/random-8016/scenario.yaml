description: Drawn at random with seed 8016.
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
    terminationGracePeriodSeconds: 10
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 4
    - name: cache
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 10
        initialDelaySeconds: 8
        timeoutSeconds: 3
      readinessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 8
apps:
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 9s, code: 1}
    preStop: {takes: 4s, code: 0}
  worker:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 10s, code: 1}
    onTerm: ignore
  cache:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 22s, code: 1}
    onTerm: {after: 4s, code: 143}
actions: []
