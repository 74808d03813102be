description: Drawn at random with seed 8328.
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
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 4
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 12
    - name: cache
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 6
        initialDelaySeconds: 12
        timeoutSeconds: 3
apps:
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 15s, code: 1}
    onTerm: ignore
  worker: {onTerm: ignore}
  cache:
    exit: {after: 11s, code: 2}
actions:
- at: 95s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
