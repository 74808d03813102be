description: Spec.selector is immutable, so the whole apply is refused.
duration: 100s
kubelet: {version: "1.34"}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - {name: web, image: 'web:v1'}
actions:
- at: 1m
  apply:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web, version: v2}
      template:
        metadata:
          labels: {app: web, version: v2}
        spec:
          containers:
          - {name: web, image: 'web:v1'}
