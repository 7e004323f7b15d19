# A GitHub workflow: fail unless the program survives power cuts, and chart its speed.
# It expects a matrix file ci.ini in your repository, and fiotree's source in third_party/fiotree.
name: fiotree
on:
  push:
    branches: [main]
permissions:
  contents: write # for the charts on the branch gh-pages, which must exist
jobs:
  measure:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: make setup && make && sudo make install
        working-directory: third_party/fiotree
      - run: sudo fiotree-run ci.ini --output "$RUNNER_TEMP/results"
      - name: Report, and gate on safety
        run: |
          fiotree-report --format github-action "$RUNNER_TEMP/results" >"$RUNNER_TEMP/figures.json"
          fiotree-report --format markdown --require safe "$RUNNER_TEMP/results" >>"$GITHUB_STEP_SUMMARY"
      - uses: benchmark-action/github-action-benchmark@v1
        with:
          tool: customSmallerIsBetter
          output-file-path: ${{ runner.temp }}/figures.json
          github-token: ${{ secrets.GITHUB_TOKEN }}
          auto-push: true
