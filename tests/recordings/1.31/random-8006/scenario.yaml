description: Drawn at random with seed 8006.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    initContainers:
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 5
        failureThreshold: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 3
        failureThreshold: 3
        initialDelaySeconds: 12
apps:
  logs:
    faults:
    - {at: 42s, for: 21s, effect: pause}
    postStart: {takes: 3s, code: 0}
    onTerm: {after: 3s, code: 0}
actions:
- at: 32s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
