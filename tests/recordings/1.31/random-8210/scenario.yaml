description: Drawn at random with seed 8210.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 2
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 2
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
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 10
        failureThreshold: 6
        initialDelaySeconds: 4
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 7
        failureThreshold: 1
apps:
  proxy:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 19s, code: 1}
    postStart: {takes: 2s, code: 0}
  setup:
    exit: {after: 5s, code: 0}
  app:
    faults:
    - {at: 44s, for: 26s, effect: fail}
    postStart: {takes: 2s, code: 1}
    preStop: {takes: 5s, code: 0}
actions: []
