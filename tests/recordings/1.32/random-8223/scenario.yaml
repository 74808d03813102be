description: Drawn at random with seed 8223.
duration: 130s
kubelet: {version: '1.32'}
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {app: web}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Always
        terminationGracePeriodSeconds: 15
        initContainers:
        - {name: setup, image: 'app:v1'}
        - {name: migrate, image: 'app:v1'}
        containers:
        - name: app
          image: app:v1
          lifecycle:
            postStart:
              exec:
                command: [hook]
            preStop:
              exec:
                command: [hook]
apps:
  setup:
    exit: {after: 1s, code: 0}
  migrate:
    exit: {after: 2s, code: 0}
    overrides:
    - when: {runs: 0..1}
      exit: {after: 2s, code: 1}
  app:
    postStart: {takes: 1s, code: 0}
    preStop: {takes: 3s, code: 0}
actions:
- at: 79s
  setImage: {of: deployment/web, container: app, image: 'app:v2'}
