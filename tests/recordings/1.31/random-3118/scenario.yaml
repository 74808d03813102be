description: Drawn at random with seed 3118.
duration: 130s
kubelet: {version: '1.31'}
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
        terminationGracePeriodSeconds: 10
        containers:
        - {name: app, image: 'app:v1'}
        - name: worker
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9001}
            periodSeconds: 3
            failureThreshold: 3
          lifecycle:
            preStop:
              exec:
                command: [hook]
apps:
  app:
    faults:
    - {at: 42s, for: 7s, effect: pause}
    exit: {after: 46s, code: 0}
  worker:
    faults:
    - {after: 22s, effect: hang}
    preStop: {takes: 4s, code: 0}
    exit: {after: 17s, code: 0}
actions: []
