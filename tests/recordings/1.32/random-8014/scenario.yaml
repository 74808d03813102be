description: Drawn at random with seed 8014.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: OnFailure
    terminationGracePeriodSeconds: 10
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 3
        failureThreshold: 1
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 2
        initialDelaySeconds: 8
        timeoutSeconds: 3
apps:
  app:
    faults:
    - {at: 67s, for: 8s, effect: pause}
    postStart: {takes: 4s, code: 0}
    preStop: {takes: 4s, code: 0}
  worker:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 7s, code: 1}
    onTerm: {after: 4s, code: 0}
actions: []
