{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {tolerations: [{key: a, effect: Never}], containers: [{name: app, image: "app:v1"}]}}
