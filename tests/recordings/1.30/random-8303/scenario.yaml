description: Drawn at random with seed 8303.
duration: 130s
kubelet: {version: '1.30'}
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
        terminationGracePeriodSeconds: 15
        containers:
        - name: app
          image: app:v1
          startupProbe:
            exec:
              command: [check]
            periodSeconds: 7
            failureThreshold: 6
            timeoutSeconds: 3
          livenessProbe:
            tcpSocket: {port: 9000}
            periodSeconds: 7
            failureThreshold: 1
          lifecycle:
            postStart:
              exec:
                command: [hook]
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 7
            failureThreshold: 2
            initialDelaySeconds: 8
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 3
            failureThreshold: 1
            initialDelaySeconds: 12
apps:
  app:
    postStart: {takes: 4s, code: 0}
actions:
- at: 65s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
