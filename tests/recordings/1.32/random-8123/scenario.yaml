description: Drawn at random with seed 8123.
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
            periodSeconds: 5
            failureThreshold: 1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 10
            failureThreshold: 1
            initialDelaySeconds: 4
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 3
            failureThreshold: 1
            initialDelaySeconds: 8
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  app: {onTerm: ignore}
  worker:
    postStart: {takes: 6s, code: 0}
actions:
- at: 62s
  scale: {of: deployment/web, replicas: 2}
