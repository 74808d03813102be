description: Drawn at random with seed 3110.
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
        terminationGracePeriodSeconds: 30
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 10
            failureThreshold: 1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 3
            failureThreshold: 3
            initialDelaySeconds: 4
        - name: worker
          image: app:v1
          livenessProbe:
            exec:
              command: [check]
            periodSeconds: 5
            failureThreshold: 3
            timeoutSeconds: 3
          readinessProbe:
            tcpSocket: {port: 9001}
            periodSeconds: 5
            failureThreshold: 2
apps:
  app:
    exit: {after: 32s, code: 1}
    onTerm: {after: 6s, code: 0}
  worker:
    exit: {after: 14s, code: 0}
actions:
- at: 69s
  scale: {of: deployment/web, replicas: 2}
