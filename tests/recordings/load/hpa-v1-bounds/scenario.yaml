description: autoscaling/v1 with its default target, over a Deployment that gives no replicas and is then scaled by hand.
duration: 3m
kubelet: {version: '1.34'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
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
- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 3
apps:
  app:
    cpu: {idle: 4m, perRequest: 2ms}
traffic:
  web:
    rate: 10
    from: 15s
    changes: []
actions:
- at: 97s
  scale: {of: deployment/web, replicas: 5}
