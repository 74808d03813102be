description: A running sidecar gets a new image.
duration: 60s
kubelet: {version: "1.31"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      initContainers:
        - {name: proxy, image: 'app:v1', restartPolicy: Always}
      containers:
        - {name: app, image: 'app:v1'}
actions:
  - {at: 20s, setImage: {of: pod/web, container: proxy, image: 'app:v2'}}
