description: One of four pods hangs at the peak. Its share swamps the others, and each is felled as soon as it returns.
duration: 10m
warm: true
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 4
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: app
              image: app:v1
              ports: [{containerPort: 8080}]
              livenessProbe: {httpGet: {path: /healthz, port: 8080}, initialDelaySeconds: 30}
              readinessProbe: {httpGet: {path: /ready, port: 8080}}
  - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 8080}]}}
apps:
  app:
    startup: 20s
    serves: {workers: 4, takes: 40ms}
    overrides: [{when: {pods: 0}, faults: [{at: 3m, until: restart, effect: hang}]}]
traffic:
  web: {rate: 200, changes: [{at: 1m, rate: 340, over: 1m}], timeout: 2s, retries: 2}
expect:
  - {during: 0s..2m59s, service: web, failedRequests: 0, latency: 40ms}
  - {by: 6m, service: web, readyEndpoints: 0}
  - {service: web, failedRequests: 20000..}
