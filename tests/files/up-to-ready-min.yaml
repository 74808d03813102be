apiVersion: v1
kind: Pod
metadata: {name: p}
spec:
  containers:
    - name: app
      image: a:1
      startupProbe: {httpGet: {path: /, port: 8080}, periodSeconds: 1, failureThreshold: 20}
      readinessProbe: {httpGet: {path: /, port: 8080}, initialDelaySeconds: 30}
