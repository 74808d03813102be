description: Drawn at random with seed 8326.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: web
    labels: {app: web}
  spec:
    backoffLimit: 2
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Never
        terminationGracePeriodSeconds: 15
        initContainers:
        - name: logs
          image: app:v1
          readinessProbe:
            httpGet: {path: /readiness, port: 9000}
            periodSeconds: 7
            failureThreshold: 1
            initialDelaySeconds: 8
          lifecycle:
            postStart:
              exec:
                command: [hook]
            preStop:
              exec:
                command: [hook]
          restartPolicy: Always
        - {name: setup, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9002}
            periodSeconds: 3
            failureThreshold: 3
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9003}
            periodSeconds: 7
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9003}
            periodSeconds: 10
            failureThreshold: 3
            successThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  logs:
    faults:
    - {at: 40s, for: 31s, effect: fail}
    postStart: {takes: 3s, code: 0}
    preStop: {takes: 8s, code: 0}
  setup:
    exit: {after: 4s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    exit: {after: 34s, code: 2}
  worker:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 12s, code: 1}
    postStart: {takes: 6s, code: 0}
    onTerm: ignore
    exit: {after: 36s, code: 0}
actions: []
