description: Drawn at random with seed 8320.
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
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 4
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
apps:
  app:
    exit: {after: 9s, code: 2}
  cache: {onTerm: ignore}
actions: []
