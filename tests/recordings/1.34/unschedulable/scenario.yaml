description: The pod asks for more CPU than the node has.
duration: 90s
kubelet: {version: "1.34"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      containers:
        - {name: app, image: 'app:v1', resources: {requests: {cpu: 64}}}
nodes: {count: 1, cpu: 2, memory: 16Gi}
