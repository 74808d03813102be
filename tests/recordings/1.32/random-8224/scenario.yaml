description: Drawn at random with seed 8224.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 3
        failureThreshold: 10
        initialDelaySeconds: 12
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  proxy:
    exit: {after: 9s, code: 1}
    preStop: {takes: 2s, code: 1}
  app:
    faults:
    - {after: 17s, effect: fail}
    postStart: {takes: 8s, code: 0}
actions:
- {at: 38s, delete: pod/web}
