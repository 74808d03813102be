description: Drawn at random with seed 3006.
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
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: proxy
      image: app:v1
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 2
        timeoutSeconds: 3
      restartPolicy: Always
    - name: logs
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 2
        timeoutSeconds: 3
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 12
        timeoutSeconds: 3
      lifecycle:
        postStart:
          exec:
            command: [hook]
        preStop:
          exec:
            command: [hook]
apps:
  proxy:
    faults:
    - {after: 22s, effect: refuse}
  logs:
    faults:
    - {after: 16s, effect: refuse}
  app:
    postStart: {takes: 3s, code: 0}
    preStop: {takes: 7s, code: 0}
actions:
- {at: 66s, delete: pod/web}
