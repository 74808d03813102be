manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
        - name: app
          image: a:1
          livenessProbe: {httpGet: {path: /, port: 8080}, periodSeconds: 3}
          readinessProbe: {httpGet: {path: /, port: 8080}, failureThreshold: 1}
duration: 200s
apps:
  app:
    exit: {after: 100s..130s, code: 1}
    overrides: [{when: {runs: "1.."}, startup: 4.8s, exit: null}]
