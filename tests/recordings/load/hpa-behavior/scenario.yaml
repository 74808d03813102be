description: One pod every 30 s on the way up, and a short window on the way down.
duration: 7m
kubelet: {version: '1.34'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: app
          image: app:v1
          resources:
            requests: {cpu: 40m}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 5
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {app: web}
    ports:
    - {port: 8080}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 1
    maxReplicas: 6
    metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}
    behavior:
      scaleUp:
        policies:
        - {type: Pods, value: 1, periodSeconds: 30}
      scaleDown:
        stabilizationWindowSeconds: 30
        policies:
        - {type: Percent, value: 30, periodSeconds: 30}
apps:
  app:
    cpu: {idle: 4m, perRequest: 2ms}
traffic:
  web:
    rate: 28
    from: 15s
    changes:
    - {at: 210s, rate: 2}
