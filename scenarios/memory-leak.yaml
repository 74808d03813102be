description: A leak of 10Mi a minute meets a limit of 512Mi, in all three replicas at once.
duration: 1h
warm: true
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: app
              image: app:v1
              ports: [{containerPort: 8080}]
              resources: {limits: {memory: 512Mi}}
              readinessProbe: {httpGet: {path: /ready, port: 8080}}
  - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 8080}]}}
apps:
  app: {startup: 20s, memory: {start: 300Mi, growth: 10Mi/1m}}
traffic:
  web: {rate: 100}
expect:
  - {at: 10m, pod: web, memory: 400Mi}
  - {pod: web, run: 0, lived: 21m12s, exitCode: 137}
  - {at: 21m20s, service: web, readyEndpoints: 0}
