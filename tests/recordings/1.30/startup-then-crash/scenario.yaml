description: A container passes its startup probe, crashes, and starts slowly again.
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
          startupProbe: {httpGet: {path: /started, port: 8080}, periodSeconds: 2, failureThreshold: 10}
          livenessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 3, failureThreshold: 1}
apps:
  app: {startup: 8s, exit: {after: 25s, code: 1}}
