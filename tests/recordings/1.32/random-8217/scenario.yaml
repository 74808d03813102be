description: Drawn at random with seed 8217.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: web
    labels: {app: web}
  spec:
    backoffLimit: 1
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: OnFailure
        terminationGracePeriodSeconds: 10
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9000}
            periodSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 10
            failureThreshold: 3
            successThreshold: 2
apps:
  app:
    faults:
    - {after: 17s, effect: hang}
    exit: {after: 17s, code: 0}
actions: []
