{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:v1", livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: "X Probe", value: a}]}}}]}}
