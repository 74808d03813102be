description: Drawn at random with seed 3113.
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
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    startup: 20s
    preStop: {takes: 6s, code: 0}
actions:
- {at: 35s, delete: pod/web}
