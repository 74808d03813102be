description: Drawn at random with seed 8202.
duration: 130s
kubelet: {version: '1.30'}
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
        restartPolicy: Never
        terminationGracePeriodSeconds: 30
        containers:
        - {name: app, image: 'app:v1'}
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 5
            failureThreshold: 3
            initialDelaySeconds: 8
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 7
            failureThreshold: 3
apps:
  app:
    exit: {after: 29s, code: 2}
    onTerm: {after: 2s, code: 143}
  worker:
    faults:
    - {at: 41s, for: 19s, effect: fail}
    exit: {after: 28s, code: 0}
actions: []
