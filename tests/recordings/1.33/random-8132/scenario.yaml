description: Drawn at random with seed 8132.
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
    terminationGracePeriodSeconds: 10
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 5
        failureThreshold: 6
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 3
        failureThreshold: 1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 3
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 8
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9002}
        periodSeconds: 10
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 3
        failureThreshold: 2
apps:
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 17s, code: 1}
    onTerm: ignore
  worker:
    startup: 16s
    preStop: {takes: 5s, code: 0}
actions:
- at: 95s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
