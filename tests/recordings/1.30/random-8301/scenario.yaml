description: Drawn at random with seed 8301.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 4
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 7
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - {name: worker, image: 'app:v1'}
apps:
  app:
    faults:
    - {after: 15s, effect: refuse}
    postStart: {takes: 1s, code: 0}
  worker:
    exit: {after: 15s, code: 1}
    onTerm: {after: 4s, code: 143}
actions: []
