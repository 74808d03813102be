{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {readinessGates: [{conditionType: "a b"}], containers: [{name: app, image: "app:v1"}]}}
