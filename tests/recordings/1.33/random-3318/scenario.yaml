description: Drawn at random with seed 3318.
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
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: setup, image: 'app:v1'}
    - name: proxy
      image: app:v1
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 8
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 12
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9003}
        periodSeconds: 3
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9003}
        periodSeconds: 5
        failureThreshold: 3
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
    - name: cache
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 3
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9004}
        periodSeconds: 7
        failureThreshold: 3
        initialDelaySeconds: 4
apps:
  setup:
    exit: {after: 2s, code: 0}
  proxy:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 7s, code: 1}
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 23s, code: 1}
    onTerm: {after: 4s, code: 143}
  worker:
    exit: {after: 2s, code: 1}
    postStart: {takes: 2s, code: 0}
  cache:
    faults:
    - {after: 34s, effect: fail}
actions:
- {at: 94s, delete: pod/web}
