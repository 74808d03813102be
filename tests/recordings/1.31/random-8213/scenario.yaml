description: Drawn at random with seed 8213.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: proxy
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 10
        timeoutSeconds: 3
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 3
        failureThreshold: 2
    - name: worker
      image: app:v1
      readinessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 3
    - name: cache
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 12
        timeoutSeconds: 3
apps:
  proxy:
    startup: 9s
    postStart: {takes: 5s, code: 0}
  worker:
    faults:
    - {after: 17s, effect: fail}
actions: []
