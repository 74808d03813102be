# podsim init init-job-ttl.yaml && podsim test (in an empty folder): what init writes must pass.
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  ttlSecondsAfterFinished: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: app, image: "app:v1"}]
