description: Drawn at random with seed 8220.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 15
    containers:
    - {name: app, image: 'app:v1'}
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  app:
    faults:
    - {at: 68s, for: 30s, effect: fail}
  worker:
    faults:
    - {at: 40s, for: 12s, effect: fail}
    postStart: {takes: 4s, code: 0}
    preStop: {takes: 6s, code: 0}
actions: []
