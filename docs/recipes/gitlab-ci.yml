# Gates a merge request on a folder of manifests, and runs the scenarios if there are any.
# Set the project's variable PODSIM_GIT to the URL of podsim's source.
podsim:
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    MANIFESTS: k8s
    KUBERNETES: "1.36"
  before_script:
    - cargo install --locked --git "$PODSIM_GIT" podsim
  script:
    # The base goes outside the workspace, which a runner may use again. A folder that is new has an empty one.
    - base=$(mktemp -d)
    - git archive "$CI_MERGE_REQUEST_DIFF_BASE_SHA" | tar -x -C "$base"
    - old=$base/$MANIFESTS; test -e "$old" || old=/dev/null
    - podsim check "$MANIFESTS" --baseline "$old" --kubernetes "$KUBERNETES" --fail-on worse,findings --allow-empty
    - if test -d scenarios; then podsim test --junit podsim.xml; fi
  artifacts:
    when: always
    reports:
      junit: podsim.xml
