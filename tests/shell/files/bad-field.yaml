apiVersion: v1
kind: Pod
metadata: {name: bad}
spec:
  containers:
    - name: app
      image: web:v1
      livenesProbe: {httpGet: {port: 80}}
