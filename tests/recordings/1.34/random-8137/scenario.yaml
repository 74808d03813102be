description: Drawn at random with seed 8137.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: proxy
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
        initialDelaySeconds: 8
      restartPolicy: Always
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 10
        failureThreshold: 3
        initialDelaySeconds: 12
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 3
        failureThreshold: 1
        successThreshold: 2
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 2
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9004}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9004}
        periodSeconds: 10
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  proxy:
    faults:
    - {at: 34s, for: 15s, effect: pause}
  migrate:
    exit: {after: 8s, code: 0}
  worker:
    faults:
    - {at: 41s, for: 16s, effect: fail}
  cache:
    faults:
    - {at: 22s, for: 37s, effect: pause}
    preStop: {takes: 8s, code: 0}
actions: []
