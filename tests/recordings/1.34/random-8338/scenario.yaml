description: Drawn at random with seed 8338.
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
        terminationGracePeriodSeconds: 15
        initContainers:
        - name: proxy
          image: app:v1
          lifecycle:
            postStart:
              exec:
                command: [hook]
          restartPolicy: Always
        containers:
        - name: app
          image: app:v1
          startupProbe:
            tcpSocket: {port: 9001}
            periodSeconds: 5
            failureThreshold: 10
            initialDelaySeconds: 8
          readinessProbe:
            exec:
              command: [check]
            periodSeconds: 5
            failureThreshold: 1
            initialDelaySeconds: 8
            timeoutSeconds: 3
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 5
            failureThreshold: 2
            initialDelaySeconds: 4
apps:
  proxy:
    faults:
    - {at: 59s, for: 39s, effect: pause}
    postStart: {takes: 3s, code: 0}
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 12s, code: 1}
    onTerm: {after: 8s, code: 143}
  worker:
    faults:
    - {after: 38s, effect: fail}
actions:
- at: 65s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
