description: Drawn at random with seed 3151.
duration: 130s
kubelet: {version: '1.31'}
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    labels: {app: web}
  spec:
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    containers:
    - name: app
      image: app:v1
      livenessProbe:
        exec:
          command: [check]
        periodSeconds: 3
        failureThreshold: 1
        timeoutSeconds: 3
      readinessProbe:
        httpGet: {path: /readiness, port: 9000}
        periodSeconds: 5
        failureThreshold: 1
        initialDelaySeconds: 8
    - name: worker
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9001}
        periodSeconds: 5
        failureThreshold: 2
      readinessProbe:
        httpGet: {path: /readiness, port: 9001}
        periodSeconds: 7
        failureThreshold: 3
    - name: cache
      image: app:v1
      livenessProbe:
        httpGet: {path: /liveness, port: 9002}
        periodSeconds: 7
        failureThreshold: 2
apps:
  worker:
    onTerm: {after: 2s, code: 143}
  cache:
    faults:
    - {at: 55s, for: 38s, effect: pause}
    onTerm: ignore
actions:
- {at: 43s, delete: pod/web}
