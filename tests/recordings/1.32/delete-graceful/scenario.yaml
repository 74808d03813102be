description: Deletion with a 10 s preStop sleep and a 5 s drain.
duration: 90s
kubelet: {version: "1.32"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 3
          readinessProbe:
            httpGet: {path: /ready, port: 8080}
            periodSeconds: 3
          lifecycle:
            preStop:
              sleep: {seconds: 10}
  - apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports:
        - {port: 80, targetPort: 8080}
apps:
  app:
    onTerm: {after: 5s, code: 0}
actions:
  - {at: 31s, delete: pod/web}
