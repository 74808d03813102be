description: Drawn at random with seed 8209.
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
    - name: proxy
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 2
        timeoutSeconds: 3
      restartPolicy: Always
    - {name: setup, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 2
        initialDelaySeconds: 12
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 7
        failureThreshold: 2
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  proxy:
    exit: {after: 2s, code: 1}
  setup:
    exit: {after: 2s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 43s, for: 21s, effect: pause}
    postStart: {takes: 8s, code: 0}
    onTerm: {after: 1s, code: 143}
actions:
- {at: 48s, delete: pod/web}
