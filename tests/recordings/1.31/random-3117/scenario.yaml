description: Drawn at random with seed 3117.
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
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 3
        timeoutSeconds: 3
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
        periodSeconds: 3
        failureThreshold: 2
apps:
  app:
    faults:
    - {at: 34s, for: 18s, effect: fail}
actions:
- {at: 50s, delete: pod/web}
