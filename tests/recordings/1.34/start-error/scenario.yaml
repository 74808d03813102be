description: The command does not exist.
duration: 200s
kubelet: {version: "1.34"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      containers:
        - {name: app, image: 'app:v1', command: [/app/server]}
apps:
  app: {startError: true}
