description: A start of 11 CPU-seconds takes 55 s under a limit of 200m, and liveness gives it about 40.
duration: 5m
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: app:v1
          ports: [{containerPort: 8080}]
          resources: {limits: {cpu: 200m}}
          livenessProbe: {httpGet: {path: /healthz, port: 8080}, initialDelaySeconds: 15}
          readinessProbe: {httpGet: {path: /ready, port: 8080}}
apps:
  app: {cpu: {start: 11s, idle: 10m}}
expect:
  - {at: 20s, pod: web, cpu: 200m}
  - {pod: web, run: 0, lived: 35s..45s}
  - {during: 0s..5m, pod: web, ready: false}
