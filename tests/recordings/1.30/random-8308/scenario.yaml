description: Drawn at random with seed 8308.
duration: 130s
kubelet: {version: '1.30'}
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
        terminationGracePeriodSeconds: 4
        initContainers:
        - {name: migrate, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            tcpSocket: {port: 9001}
            periodSeconds: 10
            failureThreshold: 1
          lifecycle:
            postStart:
              exec:
                command: [hook]
        - name: worker
          image: app:v1
          startupProbe:
            tcpSocket: {port: 9002}
            periodSeconds: 5
            failureThreshold: 10
          readinessProbe:
            exec:
              command: [check]
            periodSeconds: 5
            failureThreshold: 1
            timeoutSeconds: 3
            successThreshold: 2
        - name: cache
          image: app:v1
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
apps:
  migrate:
    exit: {after: 1s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    postStart: {takes: 4s, code: 0}
    exit: {after: 48s, code: 0}
  worker:
    exit: {after: 19s, code: 0}
  cache:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 17s, code: 1}
    postStart: {takes: 7s, code: 0}
    onTerm: ignore
    exit: {after: 47s, code: 0}
actions: []
