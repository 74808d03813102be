description: Drawn at random with seed 8102.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 10
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 3
        failureThreshold: 10
        initialDelaySeconds: 8
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 2
        timeoutSeconds: 3
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  app:
    faults:
    - {after: 39s, effect: fail}
    postStart: {takes: 1s, code: 0}
actions:
- {at: 71s, delete: pod/web}
