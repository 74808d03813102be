description: A Job's pods have the labels job-name and batch.kubernetes.io/job-name.
duration: 30s
kubelet: {version: "1.34"}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: web}
  spec:
    template:
      spec:
        containers:
        - {name: web, image: 'web:v1'}
        restartPolicy: Never
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {job-name: web}
    ports:
    - {port: 80}
    clusterIP: None
apps:
  web:
    exit: {after: 5m, code: 0}
