description: Drawn at random with seed 8018.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 10
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  app:
    postStart: {takes: 8s, code: 0}
actions:
- at: 78s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
