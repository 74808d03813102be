description: Drawn at random with seed 3312.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {app: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Always
        terminationGracePeriodSeconds: 15
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            tcpSocket: {port: 9000}
            periodSeconds: 5
            failureThreshold: 1
apps:
  app:
    onTerm: {after: 8s, code: 0}
actions:
- at: 36s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
