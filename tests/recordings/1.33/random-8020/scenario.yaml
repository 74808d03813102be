description: Drawn at random with seed 8020.
duration: 130s
kubelet: {version: '1.33'}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: web
    labels: {app: web}
  spec:
    backoffLimit: 1
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Never
        terminationGracePeriodSeconds: 4
        initContainers:
        - name: proxy
          image: app:v1
          startupProbe:
            httpGet: {path: /startup, port: 9000}
            periodSeconds: 10
            failureThreshold: 10
          lifecycle:
            preStop:
              exec:
                command: [hook]
          restartPolicy: Always
        containers:
        - name: app
          image: app:v1
          livenessProbe:
            httpGet: {path: /liveness, port: 9001}
            periodSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readiness, port: 9001}
            periodSeconds: 5
            failureThreshold: 3
            successThreshold: 2
          lifecycle:
            postStart:
              exec:
                command: [hook]
apps:
  proxy:
    faults:
    - {at: 60s, for: 19s, effect: pause}
    preStop: {takes: 8s, code: 0}
    onTerm: ignore
  app:
    faults:
    - {after: 33s, effect: fail}
    postStart: {takes: 3s, code: 0}
    exit: {after: 22s, code: 0}
actions: []
