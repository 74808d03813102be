description: Drawn at random with seed 3120.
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
        restartPolicy: Never
        terminationGracePeriodSeconds: 30
        initContainers:
        - name: logs
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9000}
            periodSeconds: 5
            failureThreshold: 3
            initialDelaySeconds: 4
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 7
            failureThreshold: 2
            initialDelaySeconds: 8
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 5
            failureThreshold: 2
          restartPolicy: Always
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9001}
            periodSeconds: 5
            failureThreshold: 10
          readinessProbe:
            tcpSocket: {port: 9001}
            periodSeconds: 10
            failureThreshold: 3
        - name: worker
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
            periodSeconds: 5
            failureThreshold: 3
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 5
            failureThreshold: 3
            initialDelaySeconds: 4
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  logs:
    startup: 35s
    onTerm: {after: 7s, code: 143}
  app:
    exit: {after: 34s, code: 0}
  worker:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 16s, code: 1}
    postStart: {takes: 4s, code: 0}
    exit: {after: 14s, code: 0}
actions: []
