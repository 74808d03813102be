description: Drawn at random with seed 8330.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: proxy
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 4
        timeoutSeconds: 3
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
apps:
  app:
    exit: {after: 12s, code: 0}
    onTerm: ignore
actions: []
