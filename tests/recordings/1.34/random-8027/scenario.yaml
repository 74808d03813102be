description: Drawn at random with seed 8027.
duration: 130s
kubelet: {version: '1.34'}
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
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 3
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 4
      restartPolicy: Always
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 8
apps:
  migrate:
    exit: {after: 4s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 46s, for: 40s, effect: fail}
    onTerm: {after: 7s, code: 143}
actions:
- at: 93s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
