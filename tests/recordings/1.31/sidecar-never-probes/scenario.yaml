description: Under Never a sidecar with probes crashes, and its next run needs them again.
duration: 100s
kubelet: {version: "1.31"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      restartPolicy: Never
      initContainers:
        - name: proxy
          image: app:v1
          restartPolicy: Always
          readinessProbe: {httpGet: {path: /ready, port: 8080}, periodSeconds: 3}
          livenessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 3}
      containers:
        - {name: app, image: 'app:v1'}
apps:
  proxy: {overrides: [{when: {runs: 0..1}, exit: {after: 15s, code: 1}}]}
