# Checks the manifests in k8s/ before each commit that touches them. podsim must be on the PATH.
repos:
  - repo: local
    hooks:
      - id: podsim
        name: podsim check
        language: system
        entry: podsim check k8s --strict --allow-empty
        files: ^k8s/
        pass_filenames: false
