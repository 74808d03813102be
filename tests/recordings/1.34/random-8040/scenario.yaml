description: Drawn at random with seed 8040.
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
    terminationGracePeriodSeconds: 15
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
        initialDelaySeconds: 4
        successThreshold: 2
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  logs:
    exit: {after: 32s, code: 1}
    preStop: {takes: 7s, code: 1}
    onTerm: ignore
  app:
    preStop: {takes: 5s, code: 0}
actions:
- {at: 81s, delete: pod/web}
