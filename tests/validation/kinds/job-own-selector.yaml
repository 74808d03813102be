{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:v1"}]}}}}
