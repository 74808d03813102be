description: Drawn at random with seed 3010.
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
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 12
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 10
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 3s, code: 0}
  app:
    faults:
    - {at: 63s, for: 29s, effect: fail}
    postStart: {takes: 1s, code: 1}
    onTerm: ignore
  worker:
    faults:
    - {at: 57s, for: 12s, effect: pause}
    preStop: {takes: 8s, code: 0}
actions:
- {at: 58s, delete: pod/web}
