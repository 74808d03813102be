description: Drawn at random with seed 8339.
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
    terminationGracePeriodSeconds: 10
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 8
        timeoutSeconds: 3
    - name: worker
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9002}
        periodSeconds: 10
        failureThreshold: 1
        successThreshold: 2
apps:
  migrate:
    exit: {after: 8s, code: 0}
    overrides:
    - when: {runs: 0..0}
      exit: {after: 2s, code: 1}
  worker: {onTerm: ignore}
actions:
- at: 81s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
