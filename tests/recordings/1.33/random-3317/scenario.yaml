description: Drawn at random with seed 3317.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 3
        failureThreshold: 1
apps:
  migrate:
    exit: {after: 2s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {after: 39s, effect: hang}
    postStart: {takes: 5s, code: 1}
  worker:
    faults:
    - {at: 30s, for: 21s, effect: pause}
actions:
- {at: 81s, delete: pod/web}
