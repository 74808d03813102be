description: Drawn at random with seed 8119.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: web
    labels: {app: web}
  spec:
    backoffLimit: 3
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: OnFailure
        terminationGracePeriodSeconds: 30
        initContainers:
        - name: proxy
          image: app:v1
          livenessProbe:
            tcpSocket: {port: 9000}
            periodSeconds: 5
            failureThreshold: 2
          restartPolicy: Always
        - {name: setup, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9002}
            periodSeconds: 5
            failureThreshold: 3
apps:
  proxy:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 12s, code: 1}
  setup:
    exit: {after: 2s, code: 0}
  app:
    onTerm: ignore
    exit: {after: 13s, code: 0}
actions: []
