description: Drawn at random with seed 8139.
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
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 3
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 3
        failureThreshold: 6
        initialDelaySeconds: 12
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 8
        timeoutSeconds: 3
      lifecycle:
        preStop:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    faults:
    - {after: 11s, effect: hang}
    postStart: {takes: 4s, code: 0}
  worker:
    faults:
    - {at: 53s, for: 24s, effect: pause}
    preStop: {takes: 1s, code: 1}
  cache:
    preStop: {takes: 8s, code: 0}
actions: []
