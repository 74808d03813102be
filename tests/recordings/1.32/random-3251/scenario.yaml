description: Drawn at random with seed 3251.
duration: 130s
kubelet: {version: '1.32'}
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
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 10
            failureThreshold: 1
            initialDelaySeconds: 12
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  app:
    postStart: {takes: 5s, code: 0}
actions:
- at: 26s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
