description: A hung process keeps its port open, so TCP probes pass for ever.
duration: 5m
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      containers:
        - name: app
          image: app:v1
          ports: [{containerPort: 8080}]
          livenessProbe: {tcpSocket: {port: 8080}}
          readinessProbe: {tcpSocket: {port: 8080}}
  - apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}
apps:
  app:
    faults: [{at: 60s, effect: hang}]
traffic:
  web: {rate: 10, from: 15s}
expect:
  - {during: 15s..5m, pod: web, ready: 1/1, restarts: 0}
  - {at: 5m, service: web, failedRequests: 2400}
