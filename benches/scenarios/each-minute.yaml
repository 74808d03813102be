description: A CronJob that runs each minute.
startTime: 2026-01-05T08:58:00Z
manifests:
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: report}
    spec:
      schedule: "* * * * *"
      jobTemplate:
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: app, image: "app:v1"}]
apps:
  app: {exit: {after: 20s}}
