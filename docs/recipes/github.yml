# Gates each pull request on a chart or a folder of manifests, and comments on it. Copy it to
# .github/workflows/podsim.yml, and write podsim's repository and one of its releases in place of OWNER/podsim@TAG.
name: podsim
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/podsim@TAG
        with: {path: chart, kubernetes: "1.36"}
