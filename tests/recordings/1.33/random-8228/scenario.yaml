description: Drawn at random with seed 8228.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 12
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
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 8
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9003}
        periodSeconds: 10
        failureThreshold: 6
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 3
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  proxy:
    exit: {after: 3s, code: 1}
    postStart: {takes: 1s, code: 0}
  app: {onTerm: ignore}
  worker:
    faults:
    - {after: 36s, effect: refuse}
  cache:
    startup: 21s
    postStart: {takes: 8s, code: 0}
    onTerm: ignore
actions:
- at: 93s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
