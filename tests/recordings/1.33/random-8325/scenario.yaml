description: Drawn at random with seed 8325.
duration: 130s
kubelet: {version: '1.33'}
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
        restartPolicy: OnFailure
        terminationGracePeriodSeconds: 10
        initContainers:
        - name: logs
          image: app:v1
          livenessProbe:
            tcpSocket: {port: 9000}
            periodSeconds: 5
            failureThreshold: 2
            initialDelaySeconds: 8
          restartPolicy: Always
        containers:
        - {name: app, image: 'app:v1'}
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 7
            failureThreshold: 2
apps:
  app:
    exit: {after: 8s, code: 1}
  worker:
    exit: {after: 31s, code: 0}
actions: []
