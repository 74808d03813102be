description: Drawn at random with seed 8140.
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
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 5
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 4
        timeoutSeconds: 3
apps:
  app:
    faults:
    - {at: 33s, for: 23s, effect: fail}
    postStart: {takes: 1s, code: 0}
  worker:
    faults:
    - {after: 27s, effect: hang}
    onTerm: ignore
actions:
- at: 73s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
