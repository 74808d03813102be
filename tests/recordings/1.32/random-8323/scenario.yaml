description: Drawn at random with seed 8323.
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
        restartPolicy: Never
        terminationGracePeriodSeconds: 30
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 5
            failureThreshold: 1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 7
            failureThreshold: 2
          lifecycle:
            preStop:
              exec:
                command: [hook]
        - name: worker
          image: app:v1
          livenessProbe:
            exec:
              command: [check]
            periodSeconds: 10
            failureThreshold: 1
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 5
            failureThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
            preStop:
              exec:
                command: [hook]
apps:
  app:
    preStop: {takes: 8s, code: 0}
    onTerm: {after: 6s, code: 0}
    exit: {after: 16s, code: 0}
  worker:
    faults:
    - {after: 16s, effect: fail}
    postStart: {takes: 7s, code: 0}
    preStop: {takes: 4s, code: 0}
    exit: {after: 31s, code: 0}
actions: []
