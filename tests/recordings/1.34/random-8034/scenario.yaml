description: Drawn at random with seed 8034.
duration: 130s
kubelet: {version: '1.34'}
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
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 3
        failureThreshold: 3
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 3
        initialDelaySeconds: 12
        timeoutSeconds: 3
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  worker:
    faults:
    - {at: 53s, for: 16s, effect: fail}
    postStart: {takes: 4s, code: 1}
actions:
- at: 94s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
