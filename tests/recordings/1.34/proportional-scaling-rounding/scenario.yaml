description: The largest set takes its rounded share first, and later sets only what is left.
duration: 150s
kubelet: {version: "1.34"}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 3
    strategy:
      rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: web
          image: web:v1
          readinessProbe:
            httpGet: {path: /, port: 80}
            periodSeconds: 2
apps:
  web:
    overrides:
    - when: {image: 'web:v2'}
      listen: []
actions:
- at: 1m
  setImage: {of: deployment/web, container: web, image: 'web:v2'}
- at: 2m
  scale: {of: deployment/web, replicas: 5}
