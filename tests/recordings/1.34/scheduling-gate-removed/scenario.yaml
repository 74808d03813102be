description: Removing a gate is allowed, and the pod is then scheduled.
duration: 60s
kubelet: {version: "1.34"}
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    schedulingGates:
    - {name: example.com/hold}
    containers:
    - {name: web, image: 'web:v1'}
actions:
- at: 30s
  apply:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
      - {name: web, image: 'web:v1'}
