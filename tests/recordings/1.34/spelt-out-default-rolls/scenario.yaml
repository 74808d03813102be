description: 'Templates are compared after defaulting and by value, so dnsPolicy: ClusterFirst or 500m for 0.5 starts no rollout.'
duration: 100s
kubelet: {version: "1.34"}
manifests:
- apiVersion: apps/v1
  kind: Deployment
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
        - name: web
          image: web:v1
          readinessProbe:
            httpGet: {path: /, port: 80}
            periodSeconds: 2
          resources:
            requests: {cpu: '0.5'}
apps:
  web: {startup: 20s}
actions:
- at: 1m
  apply:
    apiVersion: apps/v1
    kind: Deployment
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
          - name: web
            image: web:v1
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            resources:
              requests: {cpu: 500m}
          dnsPolicy: ClusterFirst
