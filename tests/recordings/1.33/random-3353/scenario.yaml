description: Drawn at random with seed 3353.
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
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      startupProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 3
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        tcpSocket: {port: 9002}
        periodSeconds: 5
        failureThreshold: 3
        initialDelaySeconds: 4
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 12
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 10
        failureThreshold: 1
        timeoutSeconds: 3
apps:
  migrate:
    exit: {after: 3s, code: 0}
  app:
    startup: 12s
    postStart: {takes: 3s, code: 0}
  worker:
    startup: 21s
    postStart: {takes: 2s, code: 0}
    onTerm: ignore
  cache:
    faults:
    - {at: 34s, for: 7s, effect: fail}
actions:
- at: 75s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
