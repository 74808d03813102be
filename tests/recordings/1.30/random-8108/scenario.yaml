description: Drawn at random with seed 8108.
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
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 12
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
apps:
  app:
    faults:
    - {after: 13s, effect: hang}
    onTerm: {after: 4s, code: 143}
  worker:
    exit: {after: 20s, code: 0}
    onTerm: {after: 6s, code: 143}
  cache:
    faults:
    - {at: 58s, for: 16s, effect: fail}
actions:
- at: 56s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
