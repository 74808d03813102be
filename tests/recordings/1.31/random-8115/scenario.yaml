description: Drawn at random with seed 8115.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 15
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 8
      restartPolicy: Always
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
apps:
  proxy:
    faults:
    - {after: 34s, effect: hang}
  setup:
    exit: {after: 8s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
actions:
- at: 49s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
