{apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {Example.com/Key: "a b"}}, spec: {containers: [{name: app, image: "app:v1"}]}}
