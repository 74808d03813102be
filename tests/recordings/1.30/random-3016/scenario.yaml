description: Drawn at random with seed 3016.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 2
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 12
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  setup:
    exit: {after: 4s, code: 0}
  app:
    startup: 33s
    preStop: {takes: 3s, code: 0}
    onTerm: {after: 3s, code: 0}
  worker:
    startup: 14s
    postStart: {takes: 3s, code: 0}
    preStop: {takes: 2s, code: 0}
actions:
- at: 40s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
