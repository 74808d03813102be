description: 15000 pods with default probes, of which 1% crash every 5 s.
duration: 24h
nodes: 500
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
              livenessProbe: {httpGet: {path: /healthz, port: 8080}}
              readinessProbe: {httpGet: {path: /ready, port: 8080}}
apps:
  app:
    overrides: [{when: {pods: 0..149}, exit: {after: 5s, code: 1}}]
