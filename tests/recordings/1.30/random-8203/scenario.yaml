description: Drawn at random with seed 8203.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: logs
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 10
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 7
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  logs:
    preStop: {takes: 5s, code: 1}
    onTerm: {after: 6s, code: 143}
  app:
    exit: {after: 8s, code: 0}
    preStop: {takes: 6s, code: 0}
  worker:
    postStart: {takes: 5s, code: 0}
actions:
- at: 91s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
