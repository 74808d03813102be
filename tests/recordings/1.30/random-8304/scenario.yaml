description: Drawn at random with seed 8304.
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
        terminationGracePeriodSeconds: 10
        initContainers:
        - name: logs
          image: app:v1
          startupProbe:
            tcpSocket: {port: 9000}
            periodSeconds: 10
            failureThreshold: 6
            initialDelaySeconds: 8
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 3
            failureThreshold: 1
          lifecycle:
            postStart:
              exec:
                command: [hook]
          restartPolicy: Always
        - {name: setup, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            exec:
              command: [check]
            periodSeconds: 5
            failureThreshold: 1
            timeoutSeconds: 3
          lifecycle:
            postStart:
              exec:
                command: [hook]
            preStop:
              exec:
                command: [hook]
apps:
  logs:
    postStart: {takes: 5s, code: 1}
    onTerm: ignore
  setup:
    exit: {after: 4s, code: 0}
  app:
    exit: {after: 29s, code: 2}
    postStart: {takes: 6s, code: 0}
    preStop: {takes: 7s, code: 0}
actions:
- at: 47s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
