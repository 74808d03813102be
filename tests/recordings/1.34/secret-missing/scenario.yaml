description: A variable comes from a Secret that is applied late.
duration: 130s
kubelet: {version: "1.34"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      containers:
        - {name: tools, image: 'app:v1'}
        - name: app
          image: app:v1
          env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}]
missing: [secret/db]
actions:
  - {at: 80s, apply: {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: x}}}
