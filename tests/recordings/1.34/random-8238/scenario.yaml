description: Drawn at random with seed 8238.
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
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 10
        failureThreshold: 10
        initialDelaySeconds: 12
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 10
        failureThreshold: 1
    - name: worker
      image: app:v1
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 8
        timeoutSeconds: 3
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  app:
    exit: {after: 13s, code: 1}
  worker:
    exit: {after: 22s, code: 0}
    postStart: {takes: 5s, code: 0}
    preStop: {takes: 7s, code: 0}
actions:
- {at: 33s, delete: pod/web}
