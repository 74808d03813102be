description: A Service names a sidecar's port.
duration: 30s
kubelet: {version: "1.33"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      initContainers:
        - {name: proxy, image: 'app:v1', restartPolicy: Always, ports: [{name: http, containerPort: 8080}]}
      containers:
        - {name: app, image: 'app:v1'}
  - apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80, targetPort: http}]
