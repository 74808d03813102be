{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {backoffLimitPerIndex: 1, template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:v1"}]}}}}
