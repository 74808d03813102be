description: Drawn at random with seed 8024.
duration: 130s
kubelet: {version: '1.33'}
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
        terminationGracePeriodSeconds: 30
        containers:
        - name: app
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 5
            failureThreshold: 2
apps: {}
actions:
- at: 41s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
