description: Drawn at random with seed 8029.
duration: 130s
kubelet: {version: '1.34'}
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
        terminationGracePeriodSeconds: 4
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 5
            failureThreshold: 2
            initialDelaySeconds: 12
          lifecycle:
            preStop:
              exec:
                command: [hook]
        - {name: worker, image: 'app:v1'}
        - name: cache
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9002}
            periodSeconds: 3
            failureThreshold: 3
            initialDelaySeconds: 4
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 3
            failureThreshold: 2
apps:
  app:
    faults:
    - {at: 55s, for: 23s, effect: fail}
    preStop: {takes: 3s, code: 1}
    exit: {after: 16s, code: 0}
  worker:
    exit: {after: 7s, code: 1}
  cache:
    faults:
    - {at: 34s, for: 30s, effect: pause}
    onTerm: {after: 4s, code: 0}
    exit: {after: 24s, code: 0}
actions: []
