description: Drawn at random with seed 8122.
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
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 1
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 3
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 12
      readinessProbe:
        tcpSocket: {port: 9002}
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
  proxy:
    preStop: {takes: 3s, code: 0}
  app:
    faults:
    - {at: 52s, for: 21s, effect: pause}
    onTerm: {after: 5s, code: 143}
  worker:
    startup: 15s
    postStart: {takes: 4s, code: 0}
    preStop: {takes: 8s, code: 0}
actions:
- {at: 66s, delete: pod/web}
