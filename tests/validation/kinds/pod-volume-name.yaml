{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{name: my_data, emptyDir: {}}], containers: [{name: app, image: "app:v1"}]}}
