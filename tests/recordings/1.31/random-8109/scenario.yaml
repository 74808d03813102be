description: Drawn at random with seed 8109.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {app: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Always
        terminationGracePeriodSeconds: 4
        initContainers:
        - {name: logs, image: 'app:v1', restartPolicy: Always}
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 5
            failureThreshold: 2
          readinessProbe:
            tcpSocket: {port: 9001}
            periodSeconds: 5
            failureThreshold: 3
apps:
  logs: {startup: 32s}
  app:
    faults:
    - {after: 21s, effect: fail}
actions:
- at: 61s
  scale: {of: deployment/web, replicas: 2}
