{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {completionMode: Ordered, template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:v1"}]}}}}
