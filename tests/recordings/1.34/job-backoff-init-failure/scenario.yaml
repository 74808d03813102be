description: When the main containers never ran, back-off counts from Ready=False, which is the pod's start.
duration: 5m
kubelet: {version: "1.34"}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: web}
  spec:
    backoffLimit: 3
    template:
      spec:
        containers:
        - {name: web, image: 'web:v1'}
        initContainers:
        - {name: wait, image: 'wait:v1'}
        restartPolicy: Never
apps:
  wait:
    exit: {after: 60s, code: 1}
