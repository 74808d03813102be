description: 'With `type: RollingUpdate` and no rollingUpdate block, an ordinal below status.currentReplicas comes back at
  the old revision.'
duration: 150s
kubelet: {version: "1.34"}
manifests:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    replicas: 3
    updateStrategy: {type: RollingUpdate}
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: web
          image: web:v1
          readinessProbe:
            httpGet: {path: /, port: 80}
            periodSeconds: 2
    serviceName: web
apps:
  web:
    overrides:
    - when: {image: 'web:v2'}
      listen: []
actions:
- at: 1m
  setImage: {of: statefulset/web, container: web, image: 'web:v2'}
- {at: 2m, delete: pod/web-0}
