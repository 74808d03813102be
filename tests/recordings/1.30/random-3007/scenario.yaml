description: Drawn at random with seed 3007.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 30
    initContainers:
    - {name: migrate, image: 'app:v1'}
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 10
        failureThreshold: 2
        initialDelaySeconds: 8
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  migrate:
    exit: {after: 2s, code: 0}
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 12s, code: 1}
    onTerm: ignore
  worker:
    faults:
    - {at: 27s, for: 39s, effect: pause}
    postStart: {takes: 2s, code: 0}
    preStop: {takes: 3s, code: 0}
    onTerm: {after: 6s, code: 143}
actions: []
