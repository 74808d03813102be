{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:v1", resources: {requests: {cpu: 0.5, memory: 1e9}, limits: {cpu: 500m, memory: 1Gi}}}]}}
