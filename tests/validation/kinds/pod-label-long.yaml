{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {a: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}}, spec: {containers: [{name: app, image: "app:v1"}]}}
