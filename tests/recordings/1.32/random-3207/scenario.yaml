description: Drawn at random with seed 3207.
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
        terminationGracePeriodSeconds: 15
        initContainers:
        - name: logs
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9000}
            periodSeconds: 10
            failureThreshold: 10
            initialDelaySeconds: 12
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 5
            failureThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
          restartPolicy: Always
        - name: proxy
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 7
            failureThreshold: 3
            initialDelaySeconds: 12
          restartPolicy: Always
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9002}
            periodSeconds: 7
            failureThreshold: 6
            initialDelaySeconds: 8
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 7
            failureThreshold: 1
            successThreshold: 2
        - name: worker
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9003}
            periodSeconds: 7
            failureThreshold: 6
          livenessProbe:
            httpGet: {path: /liveness, port: 9003}
            periodSeconds: 3
            failureThreshold: 1
apps:
  logs:
    faults:
    - {after: 24s, effect: fail}
    postStart: {takes: 5s, code: 0}
  proxy:
    faults:
    - {at: 66s, for: 28s, effect: fail}
  app:
    faults:
    - {at: 31s, for: 7s, effect: fail}
    onTerm: ignore
    exit: {after: 29s, code: 0}
  worker:
    exit: {after: 3s, code: 1}
actions: []
