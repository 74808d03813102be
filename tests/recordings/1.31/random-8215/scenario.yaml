description: Drawn at random with seed 8215.
duration: 130s
kubelet: {version: '1.31'}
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
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 8
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 4
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 7
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  logs:
    faults:
    - {after: 19s, effect: refuse}
    onTerm: ignore
  app:
    exit: {after: 10s, code: 0}
    postStart: {takes: 8s, code: 0}
  worker:
    postStart: {takes: 8s, code: 0}
actions: []
