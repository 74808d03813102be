description: An upgrade of every node of a pool, under a budget. The benchmark sets how many nodes and pods there are.
duration: 7d
warm: true
nodes: {count: 500, cpu: 16, memory: 64Gi}
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 15000
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: app
              image: app:v1
              ports: [{containerPort: 8080}]
              resources: {requests: {cpu: 250m, memory: 1Gi}}
              readinessProbe: {httpGet: {path: /ready, port: 8080}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {maxUnavailable: 10, selector: {matchLabels: {app: web}}}
apps:
  app: {startup: 10s}
actions:
  - {at: 1m, drain: all}
