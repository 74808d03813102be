description: Drawn at random with seed 8321.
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
        terminationGracePeriodSeconds: 10
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 10
            failureThreshold: 1
            initialDelaySeconds: 8
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 3
            failureThreshold: 1
            initialDelaySeconds: 4
apps:
  app:
    faults:
    - {at: 42s, for: 22s, effect: pause}
actions:
- at: 38s
  scale: {of: deployment/web, replicas: 2}
