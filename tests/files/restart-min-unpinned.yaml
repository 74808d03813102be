manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: p}
    spec:
      containers:
        - name: app
          image: a:1
          livenessProbe: {tcpSocket: {port: 8080}, periodSeconds: 2}
        - name: side
          image: s:1
          lifecycle: {postStart: {sleep: {seconds: 4}}}
duration: 200s
apps:
  app:
    exit: {after: 100s..130s, code: 1}
    overrides: [{when: {runs: "1.."}, startup: 3s, exit: null}]
