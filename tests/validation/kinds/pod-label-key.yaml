{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {"a b": c}}, spec: {containers: [{name: app, image: "app:v1"}]}}
