{apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {scrape: true}}, spec: {containers: [{name: app, image: "app:v1"}]}}
