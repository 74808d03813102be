{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {example.com/a: ""}}, spec: {containers: [{name: app, image: "app:v1"}]}}
