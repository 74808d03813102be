name: podsim
description: Holds a pull request's manifests to what those of its base guarantee, and comments on it.
inputs:
  path:
    description: A Helm chart, or a file or a folder of manifests.
    required: true
  kubernetes:
    description: The version of Kubernetes that your clusters run, such as "1.36".
    required: true
  helm-flags:
    description: More flags for `helm template`, such as `-f chart/values-prod.yaml`. Paths are from the repository's root.
    default: ""
  flags:
    description: The flags of `podsim check`.
    default: --fail-on worse,findings
  token:
    description: A token that may comment on the pull request.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Install podsim
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        RELEASE: ${{ github.action_ref }}
        GH_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/action/install"'
    - name: Check the change, and comment
      shell: bash
      env:
        MANIFESTS: ${{ inputs.path }}
        KUBERNETES: ${{ inputs.kubernetes }}
        HELM_FLAGS: ${{ inputs.helm-flags }}
        FLAGS: ${{ inputs.flags }}
        BASE: ${{ github.event.pull_request.base.sha }}
        NUMBER: ${{ github.event.number }}
        GH_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/action/gate"'
