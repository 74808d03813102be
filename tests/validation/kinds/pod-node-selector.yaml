{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeSelector: {disk: "a b"}, containers: [{name: app, image: "app:v1"}]}}
