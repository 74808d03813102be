description: A new ordinals.start condemns the pods below it and creates the missing ones.
duration: 100s
kubelet: {version: "1.34"}
manifests:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - {name: web, image: 'web:v1'}
    serviceName: web
actions:
- at: 1m
  apply:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: web}
    spec:
      replicas: 2
      ordinals: {start: 1}
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - {name: web, image: 'web:v1'}
      serviceName: web
