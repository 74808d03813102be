description: Drawn at random with seed 8118.
duration: 130s
kubelet: {version: '1.32'}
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
        failureThreshold: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  app:
    postStart: {takes: 4s, code: 0}
    onTerm: ignore
  worker:
    faults:
    - {after: 16s, effect: fail}
  cache:
    startup: 31s
    postStart: {takes: 6s, code: 1}
    preStop: {takes: 6s, code: 0}
actions: []
