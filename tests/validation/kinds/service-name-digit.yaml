{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}}, spec: {containers: [{name: app, image: "app:v1"}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: 1web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
