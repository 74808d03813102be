description: Drawn at random with seed 3106.
duration: 130s
kubelet: {version: '1.31'}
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
        terminationGracePeriodSeconds: 30
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 5
            failureThreshold: 3
apps:
  app:
    onTerm: {after: 4s, code: 0}
    exit: {after: 24s, code: 0}
actions: []
