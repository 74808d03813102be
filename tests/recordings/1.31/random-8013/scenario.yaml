description: Drawn at random with seed 8013.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 12
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 10
apps:
  app:
    postStart: {takes: 2s, code: 0}
    preStop: {takes: 6s, code: 0}
  worker:
    faults:
    - {at: 57s, for: 29s, effect: pause}
actions:
- at: 80s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
