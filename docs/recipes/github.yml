# Gates a pull request on its Helm chart, and comments on it. Copy it to .github/workflows/podsim.yml,
# and set the repository's variable PODSIM_GIT to the URL of podsim's source.
name: podsim
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      CHART: chart
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - name: Install podsim
        env:
          PODSIM_GIT: ${{ vars.PODSIM_GIT }}
        run: cargo install --locked --git "$PODSIM_GIT" podsim
      - name: Render the chart as it is and as it was
        run: |
          helm template "$CHART" > new.yaml
          helm template "base/$CHART" > old.yaml
      - name: Check
        run: podsim check new.yaml --baseline old.yaml --fail-on worse,findings --allow-empty -o markdown --out comment.md
      - name: Comment
        if: always() && hashFiles('comment.md') != ''
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
