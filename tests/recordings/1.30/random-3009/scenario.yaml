description: Drawn at random with seed 3009.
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
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 4
      lifecycle:
        preStop:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
    - name: worker
      image: app:v1
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 3
        timeoutSeconds: 3
        successThreshold: 2
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
apps:
  proxy:
    startup: 28s
    preStop: {takes: 1s, code: 0}
  app:
    faults:
    - {at: 20s, for: 17s, effect: fail}
    onTerm: ignore
  worker: {onTerm: ignore}
  cache:
    faults:
    - {after: 34s, effect: refuse}
actions:
- {at: 73s, delete: pod/web}
