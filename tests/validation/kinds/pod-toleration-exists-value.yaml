{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {tolerations: [{key: a, operator: Exists, value: b}], containers: [{name: app, image: "app:v1"}]}}
