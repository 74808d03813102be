description: Drawn at random with seed 8030.
duration: 130s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: proxy
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 10
        failureThreshold: 3
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 4
        timeoutSeconds: 3
        successThreshold: 2
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 10
        initialDelaySeconds: 8
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 4
    - name: worker
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 2
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 10
        failureThreshold: 3
apps:
  proxy: {onTerm: ignore}
  worker:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 8s, code: 1}
    onTerm: {after: 3s, code: 0}
actions:
- {at: 73s, delete: pod/web}
