description: Drawn at random with seed 8240.
duration: 130s
kubelet: {version: '1.34'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Never
    terminationGracePeriodSeconds: 15
    initContainers:
    - name: proxy
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9000}
        periodSeconds: 10
        failureThreshold: 1
      restartPolicy: Always
    containers:
    - name: app
      image: app:v1
      lifecycle:
        preStop:
          exec:
            command: [hook]
apps:
  proxy:
    overrides:
    - when: {runs: 0..1}
      exit: {after: 24s, code: 1}
    onTerm: ignore
  app:
    preStop: {takes: 1s, code: 0}
actions: []
