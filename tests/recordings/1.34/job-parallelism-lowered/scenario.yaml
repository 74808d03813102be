description: Surplus pods lose their finalizer before deletion, and do not count as failed.
duration: 100s
kubelet: {version: "1.34"}
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: web}
  spec:
    completions: 3
    parallelism: 3
    backoffLimit: 1
    template:
      spec:
        containers:
        - {name: web, image: 'web:v1'}
        restartPolicy: Never
apps:
  web:
    exit: {after: 100s, code: 0}
    onTerm: {after: 3s, code: 143}
actions:
- at: 30s
  apply:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: web}
    spec:
      completions: 3
      parallelism: 1
      backoffLimit: 1
      template:
        spec:
          containers:
          - {name: web, image: 'web:v1'}
          restartPolicy: Never
