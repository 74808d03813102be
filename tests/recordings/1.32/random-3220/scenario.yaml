description: Drawn at random with seed 3220.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 10
    containers:
    - {name: app, image: 'app:v1'}
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 8
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 5
        failureThreshold: 6
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    exit: {after: 27s, code: 1}
    onTerm: ignore
  worker:
    exit: {after: 33s, code: 1}
    postStart: {takes: 3s, code: 0}
    onTerm: ignore
  cache:
    exit: {after: 33s, code: 0}
    preStop: {takes: 3s, code: 0}
actions:
- at: 90s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
