apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
      livenessProbe:
        httpGet: {path: /healthz, port: 8080}
