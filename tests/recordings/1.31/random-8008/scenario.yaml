description: Drawn at random with seed 8008.
duration: 130s
kubelet: {version: '1.31'}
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
          lifecycle:
            preStop:
              exec:
                command: [hook]
        - name: worker
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9001}
            periodSeconds: 10
            failureThreshold: 3
          livenessProbe:
            tcpSocket: {port: 9001}
            periodSeconds: 10
            failureThreshold: 2
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 3
            failureThreshold: 3
          lifecycle:
            preStop:
              exec:
                command: [hook]
apps:
  app:
    faults:
    - {at: 54s, for: 27s, effect: pause}
    preStop: {takes: 7s, code: 0}
    exit: {after: 38s, code: 0}
  worker:
    preStop: {takes: 7s, code: 0}
    exit: {after: 19s, code: 0}
actions: []
