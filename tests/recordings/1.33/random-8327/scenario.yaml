description: Drawn at random with seed 8327.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 3
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
    - {name: worker, image: 'app:v1'}
apps:
  app:
    faults:
    - {after: 38s, effect: hang}
  worker:
    faults:
    - {after: 11s, effect: hang}
actions:
- at: 61s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
