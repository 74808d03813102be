{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {hostname: a.b, containers: [{name: app, image: "app:v1"}]}}
