description: Drawn at random with seed 9004.
duration: 4m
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
            requests: {cpu: 20m}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 3
            timeoutSeconds: 1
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
    minReplicas: 2
    maxReplicas: 3
    metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 75}
    behavior:
      scaleDown: {stabilizationWindowSeconds: 0}
apps:
  app:
    startup: 6s
    cpu: {idle: 4m, perRequest: 2ms}
traffic:
  web:
    rate: 2
    from: 30s
    changes:
    - {at: 49s, rate: 30}
    - {at: 140s, rate: 4}
