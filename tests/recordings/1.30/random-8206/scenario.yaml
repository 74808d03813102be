description: Drawn at random with seed 8206.
duration: 130s
kubelet: {version: '1.30'}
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
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 10
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 12
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    preStop: {takes: 6s, code: 0}
  worker:
    exit: {after: 19s, code: 0}
    preStop: {takes: 4s, code: 0}
actions:
- at: 60s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
