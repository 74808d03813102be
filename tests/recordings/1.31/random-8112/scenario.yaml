description: Drawn at random with seed 8112.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 5
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - {name: app, image: 'app:v1'}
apps:
  proxy:
    preStop: {takes: 5s, code: 0}
    onTerm: ignore
  app:
    exit: {after: 34s, code: 2}
actions:
- at: 80s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
