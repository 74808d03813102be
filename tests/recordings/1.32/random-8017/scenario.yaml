description: Drawn at random with seed 8017.
duration: 130s
kubelet: {version: '1.32'}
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
        terminationGracePeriodSeconds: 4
        initContainers:
        - {name: migrate, image: 'app:v1'}
        - name: logs
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 5
            failureThreshold: 1
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 3
            failureThreshold: 1
          lifecycle:
            postStart:
              exec:
                command: [hook]
          restartPolicy: Always
        containers:
        - {name: app, image: 'app:v1'}
        - name: worker
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9003}
            periodSeconds: 7
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9003}
            periodSeconds: 5
            failureThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
        - name: cache
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9004}
            periodSeconds: 5
            failureThreshold: 3
          readinessProbe:
            tcpSocket: {port: 9004}
            periodSeconds: 10
            failureThreshold: 3
apps:
  migrate:
    exit: {after: 4s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  logs:
    faults:
    - {after: 16s, effect: hang}
    postStart: {takes: 5s, code: 0}
    onTerm: ignore
  app:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 10s, code: 1}
    exit: {after: 17s, code: 0}
  worker:
    exit: {after: 15s, code: 2}
    postStart: {takes: 5s, code: 0}
    onTerm: ignore
  cache:
    exit: {after: 8s, code: 1}
actions: []
