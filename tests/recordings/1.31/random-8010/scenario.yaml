description: Drawn at random with seed 8010.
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
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 12
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
apps:
  app:
    postStart: {takes: 7s, code: 1}
  worker:
    faults:
    - {at: 36s, for: 26s, effect: pause}
    onTerm: ignore
actions:
- {at: 88s, delete: pod/web}
