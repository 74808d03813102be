description: Drawn at random with seed 8036.
duration: 130s
kubelet: {version: '1.34'}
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
        containers:
        - name: app
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 10
            failureThreshold: 3
            initialDelaySeconds: 12
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 5
            failureThreshold: 2
            initialDelaySeconds: 12
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 10
            failureThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
        - name: cache
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9003}
            periodSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /liveness, port: 9003}
            periodSeconds: 3
            failureThreshold: 2
            initialDelaySeconds: 12
          readinessProbe:
            exec:
              command: [check]
            periodSeconds: 3
            failureThreshold: 1
            timeoutSeconds: 3
            successThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  migrate:
    exit: {after: 2s, code: 0}
  app:
    faults:
    - {at: 32s, for: 6s, effect: fail}
  worker:
    exit: {after: 20s, code: 1}
    postStart: {takes: 2s, code: 0}
  cache:
    exit: {after: 22s, code: 1}
    postStart: {takes: 7s, code: 1}
    onTerm: ignore
actions:
- at: 73s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
