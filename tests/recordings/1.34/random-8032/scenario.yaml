description: Drawn at random with seed 8032.
duration: 130s
kubelet: {version: '1.34'}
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
    - name: logs
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 8
        timeoutSeconds: 3
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 8
apps:
  logs:
    faults:
    - {at: 63s, for: 7s, effect: pause}
  app:
    faults:
    - {after: 35s, effect: hang}
    onTerm: ignore
actions:
- at: 47s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
