description: The shop at its evening peak.
duration: 20m
warm: true
manifests: [web.yaml]
set: ["resources={limits: {cpu: 1, memory: 512Mi}}"]
apps:
  app:
    cpu: {start: 30s, idle: 20m, perRequest: 7ms}
    memory: {start: 300Mi}
traffic:
  web: {rate: 150, changes: [{at: 2m, rate: 350, over: 3m}], timeout: 2s, retries: 2}
