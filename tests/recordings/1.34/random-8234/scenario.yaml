description: Drawn at random with seed 8234.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 12
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  logs:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 25s, code: 1}
    preStop: {takes: 4s, code: 0}
  app:
    exit: {after: 29s, code: 2}
    postStart: {takes: 7s, code: 0}
    onTerm: ignore
actions: []
