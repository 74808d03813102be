description: Drawn at random with seed 8117.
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
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 3
        failureThreshold: 6
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  proxy:
    exit: {after: 28s, code: 0}
    onTerm: ignore
  app:
    startup: 13s
    preStop: {takes: 7s, code: 0}
actions:
- {at: 27s, delete: pod/web}
