description: Drawn at random with seed 8037.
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
        terminationGracePeriodSeconds: 10
        containers:
        - name: app
          image: app:v1
          startupProbe:
            exec:
              command: [check]
            periodSeconds: 10
            failureThreshold: 10
            timeoutSeconds: 3
          livenessProbe:
            exec:
              command: [check]
            periodSeconds: 7
            failureThreshold: 2
            initialDelaySeconds: 8
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 3
            failureThreshold: 3
            successThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
        - name: worker
          image: app:v1
          livenessProbe:
            tcpSocket: {port: 9001}
            periodSeconds: 7
            failureThreshold: 1
            initialDelaySeconds: 8
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 3
            failureThreshold: 3
            successThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
        - name: cache
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 10
            failureThreshold: 3
            successThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  app:
    postStart: {takes: 1s, code: 0}
    exit: {after: 11s, code: 0}
  worker:
    startup: 16s
    postStart: {takes: 6s, code: 0}
    exit: {after: 40s, code: 0}
  cache:
    exit: {after: 8s, code: 1}
    postStart: {takes: 8s, code: 0}
actions: []
