{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeName: node-1, schedulingGates: [{name: hold}], containers: [{name: app, image: "app:v1"}]}}
