{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {dnsPolicy: Cluster, containers: [{name: app, image: "app:v1"}]}}
