description: Drawn at random with seed 8134.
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
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 3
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
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 10
        failureThreshold: 6
        initialDelaySeconds: 12
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 12
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 1
apps:
  app:
    faults:
    - {at: 30s, for: 32s, effect: fail}
    postStart: {takes: 8s, code: 1}
    preStop: {takes: 1s, code: 0}
  worker:
    exit: {after: 16s, code: 1}
  cache:
    faults:
    - {at: 63s, for: 16s, effect: pause}
    onTerm: {after: 7s, code: 143}
actions: []
