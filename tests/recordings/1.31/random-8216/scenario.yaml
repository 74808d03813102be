description: Drawn at random with seed 8216.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 3
        timeoutSeconds: 3
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 12
        timeoutSeconds: 3
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    startup: 19s
    preStop: {takes: 6s, code: 0}
    onTerm: {after: 5s, code: 143}
actions: []
