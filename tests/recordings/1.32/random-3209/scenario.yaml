description: Drawn at random with seed 3209.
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
    initContainers:
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 5
        failureThreshold: 10
        initialDelaySeconds: 4
      restartPolicy: Always
    containers:
    - {name: app, image: 'app:v1'}
apps:
  proxy: {startup: 19s, onTerm: ignore}
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 23s, code: 1}
actions:
- {at: 52s, delete: pod/web}
