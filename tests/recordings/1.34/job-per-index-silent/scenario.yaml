description: BackoffLimitPerIndex makes backoffLimit MaxInt32. podsim gives no warning for it when its value is 1 (known.rs
  DEFAULTS).
duration: 90s
kubelet: {version: "1.34"}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: web}
  spec:
    completions: 2
    parallelism: 2
    completionMode: Indexed
    backoffLimitPerIndex: 1
    template:
      spec:
        containers:
        - {name: web, image: 'web:v1'}
        restartPolicy: Never
apps:
  web:
    exit: {after: 5s, code: 1}
