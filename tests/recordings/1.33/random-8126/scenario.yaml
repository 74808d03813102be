description: Drawn at random with seed 8126.
duration: 130s
kubelet: {version: '1.33'}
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
        restartPolicy: Never
        terminationGracePeriodSeconds: 15
        containers:
        - name: app
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 5
            failureThreshold: 2
apps:
  app:
    faults:
    - {at: 50s, for: 20s, effect: fail}
    onTerm: {after: 2s, code: 0}
    exit: {after: 46s, code: 0}
actions: []
