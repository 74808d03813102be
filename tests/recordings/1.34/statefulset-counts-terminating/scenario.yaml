description: Replicas, readyReplicas and availableReplicas include terminating pods.
duration: 140s
kubelet: {version: "1.34"}
manifests:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    replicas: 3
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - {name: web, image: 'web:v1'}
    serviceName: web
apps:
  web:
    onTerm: {after: 20s}
actions:
- {at: 1m, restart: statefulset/web}
