description: A sync triggers a readiness check between two ticks of a long period.
duration: 130s
kubelet: {version: "1.30"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      containers:
        - name: app
          image: app:v1
          startupProbe: {httpGet: {path: /started, port: 8080}, periodSeconds: 4, failureThreshold: 10}
          readinessProbe: {httpGet: {path: /ready, port: 8080}, periodSeconds: 25}
apps:
  app: {startup: 10s}
