description: Drawn at random with seed 8219.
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
        initContainers:
        - {name: migrate, image: 'app:v1'}
        - name: proxy
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9001}
            periodSeconds: 3
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 10
            failureThreshold: 2
          restartPolicy: Always
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9002}
            periodSeconds: 3
            failureThreshold: 3
          readinessProbe:
            tcpSocket: {port: 9002}
            periodSeconds: 5
            failureThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  migrate:
    exit: {after: 2s, code: 0}
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 11s, code: 1}
    postStart: {takes: 5s, code: 0}
actions:
- at: 69s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
