description: A pod with no grace period, a preStop hook and a sidecar is deleted.
duration: 40s
kubelet: {version: "1.30"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 0
      initContainers:
        - {name: proxy, image: 'app:v1', restartPolicy: Always}
      containers:
        - {name: app, image: 'app:v1', lifecycle: {preStop: {exec: {command: [hook]}}}}
apps:
  app: {onTerm: ignore, preStop: {takes: 5s}}
actions:
  - {at: 15s, delete: pod/web}
