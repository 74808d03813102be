description: Drawn at random with seed 8211.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 7
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 7
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  proxy:
    postStart: {takes: 2s, code: 0}
    onTerm: ignore
  app:
    exit: {after: 9s, code: 2}
    preStop: {takes: 7s, code: 0}
  worker:
    exit: {after: 9s, code: 1}
    preStop: {takes: 7s, code: 0}
    onTerm: ignore
actions: []
