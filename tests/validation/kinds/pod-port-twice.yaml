{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:v1", ports: [{containerPort: 80}, {containerPort: 80}]}]}}
