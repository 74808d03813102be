{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:v1", env: [{name: A, value: a, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]}}
