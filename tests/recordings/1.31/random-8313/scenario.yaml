description: Drawn at random with seed 8313.
duration: 130s
kubelet: {version: '1.31'}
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
    - name: logs
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 3
        failureThreshold: 10
        initialDelaySeconds: 4
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 1
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 1
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 4
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 3
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  logs:
    exit: {after: 20s, code: 0}
  app:
    postStart: {takes: 4s, code: 0}
    onTerm: ignore
  worker:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 18s, code: 1}
    preStop: {takes: 2s, code: 0}
actions:
- {at: 40s, delete: pod/web}
