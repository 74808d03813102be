description: Drawn at random with seed 8314.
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
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        timeoutSeconds: 3
        successThreshold: 2
apps:
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 13s, code: 1}
actions: []
