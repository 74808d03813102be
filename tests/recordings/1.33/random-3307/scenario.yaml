description: Drawn at random with seed 3307.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 10
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 10
        failureThreshold: 10
apps:
  app:
    exit: {after: 3s, code: 1}
    preStop: {takes: 7s, code: 0}
    onTerm: {after: 3s, code: 0}
  worker:
    faults:
    - {after: 32s, effect: fail}
    preStop: {takes: 1s, code: 0}
    onTerm: {after: 5s, code: 143}
  cache:
    exit: {after: 11s, code: 2}
    onTerm: {after: 4s, code: 143}
actions:
- at: 55s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
