description: Drawn at random with seed 8302.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
      restartPolicy: Always
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 2
      readinessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 2
apps:
  logs:
    faults:
    - {at: 43s, for: 17s, effect: pause}
  setup:
    exit: {after: 6s, code: 0}
  app:
    faults:
    - {at: 64s, for: 23s, effect: pause}
    onTerm: {after: 8s, code: 143}
actions: []
