description: A leak makes an autoscaler of memory add pods.
duration: 5m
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
            requests: {memory: 64Mi}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 1
    maxReplicas: 4
    metrics:
    - type: Resource
      resource:
        name: memory
        target: {type: Utilization, averageUtilization: 75}
apps:
  app:
    memory: {start: 32Mi, growth: 16Mi/1m}
