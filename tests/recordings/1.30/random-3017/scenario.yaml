description: Drawn at random with seed 3017.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 12
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        postStart:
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
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 3
        timeoutSeconds: 3
      livenessProbe:
        tcpSocket: {port: 9003}
        periodSeconds: 3
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 12
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  logs:
    faults:
    - {after: 31s, effect: hang}
    postStart: {takes: 1s, code: 0}
  app:
    faults:
    - {at: 27s, for: 16s, effect: fail}
    postStart: {takes: 2s, code: 0}
  worker:
    faults:
    - {at: 31s, for: 7s, effect: pause}
    preStop: {takes: 1s, code: 1}
  cache:
    startup: 28s
    postStart: {takes: 3s, code: 0}
actions:
- {at: 79s, delete: pod/web}
