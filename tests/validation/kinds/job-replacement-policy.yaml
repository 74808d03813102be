{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {podReplacementPolicy: Never, template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:v1"}]}}}}
