description: Drawn at random with seed 8136.
duration: 130s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 4
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 1
        initialDelaySeconds: 4
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
        successThreshold: 2
    - name: worker
      image: app:v1
      readinessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 1
apps:
  migrate:
    exit: {after: 2s, code: 0}
  app:
    faults:
    - {after: 33s, effect: hang}
  worker:
    exit: {after: 3s, code: 2}
    postStart: {takes: 2s, code: 0}
  cache:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 11s, code: 1}
    onTerm: ignore
actions:
- {at: 68s, delete: pod/web}
