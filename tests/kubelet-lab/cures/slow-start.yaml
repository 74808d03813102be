description: It needs longer to start than liveness allows.
duration: 80s
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: app
              image: app:v1
              ports: [{containerPort: 8080}]
              livenessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 5}
              readinessProbe: {httpGet: {path: /ready, port: 8080}}
apps:
  app: {startup: 40s}
