description: Drawn at random with seed 8236.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: migrate, image: 'app:v1'}
    - name: logs
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 10
        timeoutSeconds: 3
      livenessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
apps:
  migrate:
    exit: {after: 8s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  logs:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 25s, code: 1}
    onTerm: ignore
  app:
    exit: {after: 20s, code: 2}
    onTerm: {after: 6s, code: 143}
actions:
- at: 45s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
