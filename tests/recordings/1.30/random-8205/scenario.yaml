description: Drawn at random with seed 8205.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: web
    labels: {app: web}
  spec:
    backoffLimit: 3
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Never
        terminationGracePeriodSeconds: 10
        initContainers:
        - {name: migrate, image: 'app:v1'}
        - {name: setup, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          startupProbe:
            tcpSocket: {port: 9002}
            periodSeconds: 5
            failureThreshold: 10
        - name: worker
          image: app:v1
          lifecycle:
            preStop:
              exec:
                command: [hook]
apps:
  migrate:
    exit: {after: 7s, code: 0}
  setup:
    exit: {after: 1s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    faults:
    - {at: 36s, for: 29s, effect: pause}
    exit: {after: 33s, code: 0}
  worker:
    faults:
    - {after: 32s, effect: fail}
    preStop: {takes: 2s, code: 0}
    onTerm: ignore
    exit: {after: 11s, code: 0}
actions: []
