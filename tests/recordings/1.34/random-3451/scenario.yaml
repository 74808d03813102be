description: Drawn at random with seed 3451.
duration: 130s
kubelet: {version: '1.34'}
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
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 4
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 12
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - {name: worker, image: 'app:v1'}
apps:
  proxy:
    exit: {after: 26s, code: 0}
    postStart: {takes: 4s, code: 0}
  app:
    postStart: {takes: 8s, code: 0}
  worker:
    onTerm: {after: 3s, code: 0}
actions: []
