description: An init container fails as soon as it starts.
duration: 60s
kubelet: {version: "1.32"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      initContainers:
        - {name: prepare, image: 'app:v1'}
      containers:
        - {name: app, image: 'app:v1'}
apps:
  prepare: {exit: {after: 0s, code: 1}}
