{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {version: 1}}, spec: {containers: [{name: app, image: "app:v1"}]}}
