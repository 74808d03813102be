description: The load triples in half a minute. The metrics, the autoscaler and the new pods' start take longer.
duration: 10m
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
              resources: {requests: {cpu: 500m}, limits: {cpu: 500m}}
              readinessProbe: {httpGet: {path: /ready, port: 8080}}
  - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 8080}]}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      minReplicas: 3
      maxReplicas: 12
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
apps:
  app:
    cpu: {start: 20s, idle: 10m, perRequest: 5ms}
    serves: {queue: 50}
traffic:
  web: {rate: 200, changes: [{at: 2m, rate: 600, over: 30s}], timeout: 2s}
expect:
  - {during: 0s..2m, hpa: web, desiredReplicas: 3}
  - {at: 2m45s, service: web, readyEndpoints: 3, failedRequests: 6000..}
  - {hpa: web, desiredReplicas: 8.., utilization: 50..77}
