description: Drawn at random with seed 8023.
duration: 130s
kubelet: {version: '1.33'}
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
        periodSeconds: 3
        failureThreshold: 3
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 12
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 12
apps:
  app:
    postStart: {takes: 3s, code: 0}
    preStop: {takes: 7s, code: 0}
  worker:
    exit: {after: 21s, code: 1}
    onTerm: ignore
actions: []
