description: A metric of one container, as a value, beside a proxy with a large request.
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
            requests: {cpu: 40m}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 5
        - name: proxy
          image: app:v1
          resources:
            requests: {cpu: 50m}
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
    - type: ContainerResource
      containerResource:
        name: cpu
        container: app
        target: {type: AverageValue, averageValue: 20m}
apps:
  app:
    cpu: {idle: 4m, perRequest: 2ms}
traffic:
  web:
    rate: 20
    from: 15s
    changes: []
