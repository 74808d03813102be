description: nginx listens on 80, and its liveness probe asks 8080. The version and the seed are fixed, so every class sees the same rows.
duration: 30m
seed: 7161
kubelet: {version: "1.36"}
kubectl: "1.37"
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: live-test}
    spec:
      containers:
        - name: live-test
          image: nginx:alpine
          ports: [{containerPort: 80}]
          livenessProbe: {httpGet: {path: /, port: 8080}}
apps:
  live-test: {listen: [80]}
expect:
  - {at: 2m49s, pod: live-test, status: CrashLoopBackOff, restarts: 4}
  - {during: 11m..12m, pod: live-test, ready: 0/1, status: CrashLoopBackOff, restarts: 7}
  - {pod: live-test, run: 10, waited: 5m..5m32s}
  - {pod: live-test, run: 11, waited: 0s..1s, lived: 29s..31s}
