description: A volume comes from a ConfigMap that is applied late.
duration: 5m
kubelet: {version: "1.34"}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web}}
    spec:
      volumes: [{name: settings, configMap: {name: settings}}]
      containers:
        - {name: app, image: 'app:v1', volumeMounts: [{name: settings, mountPath: /etc/app}]}
missing: [configmap/settings]
actions:
  - {at: 200s, apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: x}}}
