description: Drawn at random with seed 3002.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 4
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 4
        timeoutSeconds: 3
apps:
  app:
    startup: 29s
    postStart: {takes: 8s, code: 0}
  worker: {onTerm: ignore}
actions:
- {at: 28s, delete: pod/web}
