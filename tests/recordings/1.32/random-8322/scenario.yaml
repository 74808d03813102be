description: Drawn at random with seed 8322.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 10
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 3
        timeoutSeconds: 3
      readinessProbe:
        tcpSocket: {port: 9000}
        periodSeconds: 10
        failureThreshold: 1
        initialDelaySeconds: 8
      restartPolicy: Always
    - name: logs
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
        initialDelaySeconds: 4
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  proxy:
    overrides:
    - when: {runs: 0..0}
      exit: {after: 25s, code: 1}
  logs:
    faults:
    - {after: 19s, effect: refuse}
    onTerm: {after: 8s, code: 143}
  app:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 12s, code: 1}
    postStart: {takes: 1s, code: 0}
    onTerm: ignore
actions: []
