{apiVersion: batch/v1, kind: CronJob, metadata: {name: web}, spec: {suspend: false, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:v1"}]}}}}}}
