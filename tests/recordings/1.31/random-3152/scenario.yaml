description: Drawn at random with seed 3152.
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
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: logs, image: 'app:v1', restartPolicy: Always}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 10
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 3
        timeoutSeconds: 3
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  logs:
    faults:
    - {at: 57s, for: 40s, effect: pause}
    onTerm: {after: 3s, code: 0}
  app:
    faults:
    - {at: 41s, for: 9s, effect: pause}
    postStart: {takes: 8s, code: 0}
    onTerm: {after: 6s, code: 0}
actions: []
