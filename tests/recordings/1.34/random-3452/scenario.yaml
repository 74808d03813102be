description: Drawn at random with seed 3452.
duration: 130s
kubelet: {version: '1.34'}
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
        terminationGracePeriodSeconds: 10
        containers:
        - name: app
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 5
            failureThreshold: 3
        - name: worker
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 5
            failureThreshold: 3
            initialDelaySeconds: 4
            successThreshold: 2
apps:
  app:
    exit: {after: 22s, code: 1}
  worker: {startup: 24s}
actions:
- at: 62s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
