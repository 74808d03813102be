description: Drawn at random with seed 8128.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 3
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 3
apps:
  app:
    exit: {after: 3s, code: 1}
    onTerm: {after: 3s, code: 143}
  worker:
    exit: {after: 32s, code: 0}
    postStart: {takes: 4s, code: 0}
    preStop: {takes: 8s, code: 0}
  cache:
    exit: {after: 6s, code: 1}
actions: []
