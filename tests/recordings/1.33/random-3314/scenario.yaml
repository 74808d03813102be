description: Drawn at random with seed 3314.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 10
        failureThreshold: 2
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 10
        failureThreshold: 10
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 1
        timeoutSeconds: 3
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 3
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 1
      readinessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 7
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  proxy:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 7s, code: 1}
    onTerm: {after: 3s, code: 143}
  app:
    faults:
    - {after: 32s, effect: fail}
  worker:
    postStart: {takes: 3s, code: 1}
    preStop: {takes: 1s, code: 1}
actions: []
