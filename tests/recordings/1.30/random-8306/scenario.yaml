description: Drawn at random with seed 8306.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 10
        failureThreshold: 3
        initialDelaySeconds: 8
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
    - name: worker
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
        successThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 1s, code: 0}
  app:
    faults:
    - {after: 27s, effect: fail}
  worker:
    preStop: {takes: 4s, code: 0}
    onTerm: {after: 6s, code: 143}
actions:
- {at: 45s, delete: pod/web}
