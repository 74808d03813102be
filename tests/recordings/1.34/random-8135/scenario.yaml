description: Drawn at random with seed 8135.
duration: 130s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 4
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 8
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 8
        timeoutSeconds: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 5s, code: 0}
  worker:
    preStop: {takes: 8s, code: 0}
actions: []
