description: Drawn at random with seed 8335.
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
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 3
        initialDelaySeconds: 12
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    faults:
    - {after: 14s, effect: refuse}
    preStop: {takes: 1s, code: 0}
    onTerm: ignore
actions: []
