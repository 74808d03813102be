{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{name: a}], containers: [{name: app, image: "app:v1"}]}}
