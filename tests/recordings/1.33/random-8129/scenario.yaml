description: Drawn at random with seed 8129.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: logs
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 7
        failureThreshold: 6
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 1
      restartPolicy: Always
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 12
        timeoutSeconds: 3
      readinessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 10
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 10
        failureThreshold: 6
        initialDelaySeconds: 12
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 7s, code: 0}
  app:
    faults:
    - {after: 29s, effect: fail}
    postStart: {takes: 2s, code: 0}
    onTerm: ignore
  worker:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 5s, code: 1}
    preStop: {takes: 2s, code: 0}
actions:
- {at: 72s, delete: pod/web}
