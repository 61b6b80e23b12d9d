name: Check the entry

# With a filter on paths, other pull requests would wait for ever for this required check.
on: pull_request

permissions:
  contents: read

concurrency:
  group: entry-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  MINITOK_CACHE: ${{ github.workspace }}/cache

jobs:
  check:
    name: Check the entry
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # All the code that runs comes from the base branch. The pull request is only data.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.base_ref }}
          path: base
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          path: submitted
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # It comes from main. If it has expired there, this pull request downloads it only once.
      - uses: actions/cache@v6
        with:
          path: cache
          key: corpus-${{ hashFiles('base/corpora/manifest.csv', 'base/corpora/cleaned.json') }}
      - run: pip install ./base
      - name: Check the changed folder
        shell: bash # named, so that a failure inside the pipe fails the step
        run: python base/.github/check_entries.py submitted | tee -a "$GITHUB_STEP_SUMMARY"
