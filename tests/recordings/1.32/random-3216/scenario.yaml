description: Drawn at random with seed 3216.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: web
    labels: {app: web}
  spec:
    backoffLimit: 2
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
            periodSeconds: 7
            failureThreshold: 6
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 5
            failureThreshold: 1
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  app:
    startup: 21s
    postStart: {takes: 4s, code: 0}
    onTerm: {after: 1s, code: 143}
    exit: {after: 49s, code: 0}
actions: []
