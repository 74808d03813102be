description: Drawn at random with seed 3114.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: proxy
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 1
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 7
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 4
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  proxy:
    faults:
    - {at: 41s, for: 13s, effect: pause}
  app:
    faults:
    - {after: 22s, effect: hang}
    postStart: {takes: 1s, code: 0}
  worker:
    exit: {after: 25s, code: 1}
    postStart: {takes: 7s, code: 0}
actions: []
