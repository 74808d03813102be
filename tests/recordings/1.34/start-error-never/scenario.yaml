description: The command does not exist, and the pod never restarts.
duration: 40s
kubelet: {version: "1.34"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      restartPolicy: Never
      containers:
        - {name: app, image: 'app:v1', command: [/app/server]}
apps:
  app: {startError: true}
