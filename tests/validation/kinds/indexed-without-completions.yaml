{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {completionMode: Indexed, parallelism: 2, template: {spec: {containers: [{name: web, image: "web:v1"}], restartPolicy: Never}}}}
