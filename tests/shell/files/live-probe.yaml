apiVersion: v1
kind: Pod
metadata:
  labels:
    run: live-test
  name: live-test
spec:
  containers:
  - image: nginx:alpine
    name: live-test
    ports:
    - containerPort: 80
    resources: {}
    livenessProbe:
      httpGet:
        path: /
        port: 8080
  dnsPolicy: ClusterFirst
  restartPolicy: Always
status: {}
