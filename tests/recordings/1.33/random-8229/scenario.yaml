description: Drawn at random with seed 8229.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 10
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  app:
    faults:
    - {after: 31s, effect: refuse}
    postStart: {takes: 8s, code: 0}
    onTerm: {after: 6s, code: 0}
actions: []
