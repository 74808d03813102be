# Gates a merge request on a folder of manifests, and runs the suite that `podsim init` wrote.
# Set the project's variable PODSIM_GIT to the URL of podsim's source.
podsim:
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - cargo install --locked --git "$PODSIM_GIT" podsim
  script:
    - git worktree add base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - podsim check k8s --baseline base/k8s --fail-on worse,findings
    - podsim test --junit podsim.xml
  artifacts:
    when: always
    reports:
      junit: podsim.xml
