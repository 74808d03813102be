description: Drawn at random with seed 8227.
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
        terminationGracePeriodSeconds: 4
        initContainers:
        - {name: setup, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9001}
            periodSeconds: 3
            failureThreshold: 3
          livenessProbe:
            tcpSocket: {port: 9001}
            periodSeconds: 5
            failureThreshold: 1
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 10
            failureThreshold: 2
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 10
            failureThreshold: 2
            successThreshold: 2
apps:
  setup:
    exit: {after: 6s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 17s, code: 1}
    onTerm: {after: 1s, code: 0}
  worker:
    exit: {after: 4s, code: 2}
actions:
- at: 60s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
