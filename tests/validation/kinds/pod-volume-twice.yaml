{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{name: a, emptyDir: {}}, {name: a, emptyDir: {}}], containers: [{name: app, image: "app:v1"}]}}
