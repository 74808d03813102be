description: Drawn at random with seed 8204.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
      restartPolicy: Always
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 1
        timeoutSeconds: 3
apps:
  proxy:
    faults:
    - {after: 35s, effect: refuse}
    onTerm: ignore
  setup:
    exit: {after: 2s, code: 0}
  app:
    preStop: {takes: 3s, code: 0}
  worker:
    exit: {after: 6s, code: 0}
actions:
- {at: 60s, delete: pod/web}
