{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:v1", resources: {requests: {cpu: -1}}}]}}
