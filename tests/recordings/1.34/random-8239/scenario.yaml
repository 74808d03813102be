description: Drawn at random with seed 8239.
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
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 7
        failureThreshold: 6
        initialDelaySeconds: 12
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 1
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
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 10
        failureThreshold: 10
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 1
        timeoutSeconds: 3
        successThreshold: 2
apps:
  proxy:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 23s, code: 1}
  app:
    faults:
    - {at: 22s, for: 15s, effect: pause}
    postStart: {takes: 2s, code: 0}
    preStop: {takes: 5s, code: 1}
  worker:
    exit: {after: 29s, code: 1}
actions:
- {at: 55s, delete: pod/web}
