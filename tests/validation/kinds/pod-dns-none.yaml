{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {dnsPolicy: None, containers: [{name: app, image: "app:v1"}]}}
