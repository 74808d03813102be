{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {tolerations: [{effect: NoSchedule}], containers: [{name: app, image: "app:v1"}]}}
