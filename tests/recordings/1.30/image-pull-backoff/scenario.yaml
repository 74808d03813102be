description: The image cannot be pulled.
duration: 130s
kubelet: {version: "1.30"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - {name: app, image: '127.0.0.1:1/missing:v1'}
apps:
  app:
    pull: {fails: true}
