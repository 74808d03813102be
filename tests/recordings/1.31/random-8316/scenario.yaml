description: Drawn at random with seed 8316.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 3
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
        successThreshold: 2
apps:
  app:
    exit: {after: 29s, code: 1}
actions:
- {at: 69s, delete: pod/web}
