{apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {a/b/c: d}}, spec: {containers: [{name: app, image: "app:v1"}]}}
