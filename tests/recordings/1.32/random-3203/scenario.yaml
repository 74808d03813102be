description: Drawn at random with seed 3203.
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
        terminationGracePeriodSeconds: 4
        initContainers:
        - {name: migrate, image: 'app:v1'}
        containers:
        - {name: app, image: 'app:v1'}
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 7
            failureThreshold: 3
        - name: cache
          image: app:v1
          startupProbe:
            exec:
              command: [check]
            periodSeconds: 3
            failureThreshold: 6
            initialDelaySeconds: 8
            timeoutSeconds: 3
          readinessProbe:
            tcpSocket: {port: 9003}
            periodSeconds: 7
            failureThreshold: 3
apps:
  migrate:
    exit: {after: 2s, code: 0}
  app:
    faults:
    - {after: 31s, effect: fail}
  worker:
    exit: {after: 3s, code: 2}
  cache:
    onTerm: {after: 5s, code: 143}
actions:
- at: 76s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
