description: Drawn at random with seed 8022.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
        initialDelaySeconds: 4
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 8
        successThreshold: 2
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 3
        failureThreshold: 1
        initialDelaySeconds: 4
apps:
  proxy:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 24s, code: 1}
  app:
    onTerm: {after: 7s, code: 0}
actions:
- at: 72s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
