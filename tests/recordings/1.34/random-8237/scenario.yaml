description: Drawn at random with seed 8237.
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
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 4
    - name: worker
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 3
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  app:
    exit: {after: 33s, code: 0}
    onTerm: {after: 6s, code: 0}
  worker:
    exit: {after: 25s, code: 1}
    postStart: {takes: 4s, code: 0}
    onTerm: ignore
actions: []
