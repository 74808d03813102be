description: Drawn at random with seed 8001.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 15
    containers:
    - name: app
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9000}
        periodSeconds: 3
        failureThreshold: 10
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      startupProbe:
        httpGet: {path: /startup, port: 9001}
        periodSeconds: 5
        failureThreshold: 6
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 5
        failureThreshold: 1
    - name: cache
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  app:
    faults:
    - {at: 48s, for: 18s, effect: pause}
    postStart: {takes: 8s, code: 0}
  worker:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 6s, code: 1}
  cache:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 7s, code: 1}
    preStop: {takes: 7s, code: 0}
actions:
- at: 58s
  setImage: {of: pod/web, container: app, image: 'app:v2'}
