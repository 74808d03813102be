description: Drawn at random with seed 3116.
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
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 3
        failureThreshold: 10
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 12
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 12
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    exit: {after: 33s, code: 1}
    postStart: {takes: 4s, code: 1}
    onTerm: ignore
  worker:
    exit: {after: 4s, code: 1}
    preStop: {takes: 7s, code: 0}
actions: []
