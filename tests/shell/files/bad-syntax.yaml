apiVersion: v1
kind: Pod
metadata:
  name: bad
 spec: {}
