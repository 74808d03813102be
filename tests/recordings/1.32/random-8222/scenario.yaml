description: Drawn at random with seed 8222.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: web
    labels: {app: web}
  spec:
    backoffLimit: 3
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: OnFailure
        terminationGracePeriodSeconds: 30
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9000}
            periodSeconds: 7
            failureThreshold: 6
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 7
            failureThreshold: 3
            initialDelaySeconds: 8
apps:
  app:
    faults:
    - {at: 57s, for: 5s, effect: fail}
    exit: {after: 37s, code: 0}
actions: []
