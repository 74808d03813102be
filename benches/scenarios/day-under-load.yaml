description: A day whose load rises and falls, under an autoscaler that keeps about 1,000 pods at the peak.
duration: 24h
warm: true
nodes: 50
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 500
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: app
              image: app:v1
              resources: {requests: {cpu: 500m}, limits: {cpu: 1}}
              livenessProbe: {httpGet: {port: 80}}
              readinessProbe: {httpGet: {port: 80}}
  - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
  - apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 1500, targetCPUUtilizationPercentage: 70}
apps:
  app: {cpu: {start: 10s, idle: 10m, perRequest: 5ms}}
traffic:
  web:
    rate: 34000
    timeout: 2s
    retries: 2
    changes:
      - {at: 0h, rate: 60000, over: 4h}
      - {at: 4h, rate: 75000, over: 4h}
      - {at: 8h, rate: 62000, over: 4h}
      - {at: 12h, rate: 80000, over: 4h}
      - {at: 16h, rate: 70000, over: 4h}
      - {at: 20h, rate: 34000, over: 4h}
