description: Drawn at random with seed 3205.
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
        terminationGracePeriodSeconds: 15
        initContainers:
        - name: logs
          image: app:v1
          livenessProbe:
            exec:
              command: [check]
            periodSeconds: 5
            failureThreshold: 1
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 5
            failureThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
          restartPolicy: Always
        containers:
        - name: app
          image: app:v1
          lifecycle:
            preStop:
              exec:
                command: [hook]
apps:
  logs:
    startup: 32s
    postStart: {takes: 1s, code: 0}
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 12s, code: 1}
    preStop: {takes: 8s, code: 0}
    onTerm: {after: 1s, code: 0}
actions:
- at: 30s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
