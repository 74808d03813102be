description: Memory asks for fewer pods than CPU, and the larger number wins.
duration: 4m
kubelet: {version: '1.34'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 2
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
            requests: {cpu: 40m, memory: 128Mi}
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
        name: memory
        target: {type: Utilization, averageUtilization: 80}
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}
apps:
  app:
    cpu: {idle: 4m, perRequest: 2ms}
    memory: {start: 32Mi}
traffic:
  web:
    rate: 28
    from: 15s
    changes: []
