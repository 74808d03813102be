apiVersion: v1
kind: Pod
metadata: {name: bad}
spec:
  containers:
    - name: app
      image: web:v1
      livenessProbe: {httpGet: {port: 80}, periodSeconds: -1}
