description: Drawn at random with seed 8340.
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
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 3
        timeoutSeconds: 3
    - name: worker
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 1
        timeoutSeconds: 3
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 3
        failureThreshold: 1
apps:
  setup:
    exit: {after: 1s, code: 0}
  worker:
    faults:
    - {after: 39s, effect: hang}
  cache:
    onTerm: {after: 2s, code: 0}
actions: []
