{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {hostNetwork: true, containers: [{name: app, image: "app:v1", ports: [{containerPort: 80, hostPort: 81}]}]}}
