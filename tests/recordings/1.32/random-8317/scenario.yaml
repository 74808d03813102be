description: Drawn at random with seed 8317.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 4
      readinessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 8s, code: 0}
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 23s, code: 1}
    postStart: {takes: 3s, code: 1}
actions:
- at: 95s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
