description: Drawn at random with seed 3208.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 4
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 10
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 12
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - {name: cache, image: 'app:v1'}
apps:
  migrate:
    exit: {after: 7s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 47s, for: 32s, effect: pause}
    preStop: {takes: 7s, code: 0}
    onTerm: {after: 8s, code: 0}
  worker:
    faults:
    - {after: 24s, effect: hang}
    preStop: {takes: 7s, code: 1}
  cache:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 20s, code: 1}
    onTerm: ignore
actions:
- at: 47s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
