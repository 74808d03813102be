description: Drawn at random with seed 8106.
duration: 130s
kubelet: {version: '1.30'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 4
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 5
        failureThreshold: 1
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 7
        failureThreshold: 1
        initialDelaySeconds: 4
      lifecycle:
        postStart:
          exec:
            command: [hook]
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 7
        failureThreshold: 2
      readinessProbe:
        tcpSocket: {port: 9001}
        periodSeconds: 7
        failureThreshold: 2
        successThreshold: 2
      lifecycle:
        postStart:
          exec:
            command: [hook]
apps:
  proxy:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 20s, code: 1}
    postStart: {takes: 6s, code: 0}
  app:
    faults:
    - {at: 49s, for: 8s, effect: pause}
    postStart: {takes: 1s, code: 0}
    onTerm: {after: 6s, code: 143}
actions:
- {at: 64s, delete: pod/web}
