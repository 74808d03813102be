description: Drawn at random with seed 3352.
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
    - {name: setup, image: 'app:v1'}
    - name: logs
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 3
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 3
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 3
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 7
        failureThreshold: 2
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9004}
        periodSeconds: 5
        failureThreshold: 6
      livenessProbe:
        tcpSocket: {port: 9004}
        periodSeconds: 3
        failureThreshold: 1
apps:
  setup:
    exit: {after: 2s, code: 0}
  logs:
    preStop: {takes: 4s, code: 0}
    onTerm: ignore
  app:
    postStart: {takes: 3s, code: 0}
    onTerm: {after: 1s, code: 0}
  worker:
    faults:
    - {after: 36s, effect: refuse}
  cache:
    startup: 13s
    onTerm: {after: 7s, code: 0}
actions:
- {at: 44s, delete: pod/web}
