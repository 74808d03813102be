description: A volume comes from a Secret that is applied 20 s late.
duration: 70s
kubelet: {version: "1.34"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      volumes: [{name: tls, secret: {secretName: tls}}]
      containers:
        - {name: app, image: 'app:v1', volumeMounts: [{name: tls, mountPath: /etc/tls}]}
missing: [secret/tls]
actions:
  - {at: 20s, apply: {apiVersion: v1, kind: Secret, metadata: {name: tls}, stringData: {key: x}}}
