description: Drawn at random with seed 8111.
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
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 6
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - {name: worker, image: 'app:v1'}
apps:
  logs: {startup: 32s, onTerm: ignore}
  app:
    startup: 17s
    preStop: {takes: 7s, code: 0}
  worker:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 25s, code: 1}
    onTerm: ignore
actions: []
