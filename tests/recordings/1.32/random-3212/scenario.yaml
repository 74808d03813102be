description: Drawn at random with seed 3212.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {app: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Always
        terminationGracePeriodSeconds: 10
        initContainers:
        - name: proxy
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9000}
            periodSeconds: 5
            failureThreshold: 3
          restartPolicy: Always
        containers:
        - name: app
          image: app:v1
          lifecycle:
            postStart:
              exec:
                command: [hook]
            preStop:
              exec:
                command: [hook]
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 5
            failureThreshold: 1
apps:
  proxy: {onTerm: ignore}
  app:
    faults:
    - {at: 50s, for: 7s, effect: pause}
    postStart: {takes: 3s, code: 0}
    preStop: {takes: 4s, code: 0}
    onTerm: ignore
  worker:
    faults:
    - {at: 53s, for: 33s, effect: fail}
    onTerm: {after: 6s, code: 0}
actions:
- at: 82s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
