{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:v1", env: [{name: A, value: a}, {name: A, value: b}]}]}}
