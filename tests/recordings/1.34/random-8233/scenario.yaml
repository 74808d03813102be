description: Drawn at random with seed 8233.
duration: 130s
kubelet: {version: '1.34'}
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
        terminationGracePeriodSeconds: 4
        initContainers:
        - {name: setup, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 7
            failureThreshold: 2
        - name: worker
          image: app:v1
          startupProbe:
            tcpSocket: {port: 9002}
            periodSeconds: 10
            failureThreshold: 10
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 7
            failureThreshold: 3
          lifecycle:
            postStart:
              exec:
                command: [hook]
        - name: cache
          image: app:v1
          livenessProbe:
            exec:
              command: [check]
            periodSeconds: 5
            failureThreshold: 3
            initialDelaySeconds: 4
            timeoutSeconds: 3
          readinessProbe:
            tcpSocket: {port: 9003}
            periodSeconds: 5
            failureThreshold: 1
apps:
  setup:
    exit: {after: 8s, code: 0}
  app:
    exit: {after: 2s, code: 1}
  worker:
    exit: {after: 21s, code: 0}
    postStart: {takes: 3s, code: 0}
  cache:
    exit: {after: 2s, code: 0}
actions: []
