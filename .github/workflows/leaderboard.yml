name: Leaderboard

on:
  push:
    branches: [main]
    paths: ["participants/**", "minitok/**", "corpora/**", "docs/**", "CONTRIBUTING*"]
  workflow_dispatch:
  # GitHub removes a cache that is unused for seven days, and the checks of entries need this one.
  schedule:
    - cron: "17 4 * * 1,4"

permissions:
  contents: read

concurrency:
  group: leaderboard

env:
  MINITOK_CACHE: ${{ github.workspace }}/cache

jobs:
  # The job that reads participants' files cannot write, and the job that writes reads none.
  measure:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
        with:
          path: base
          fetch-depth: 0 # the history tells an original from its copy
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/cache@v6
        with:
          path: cache
          key: corpus-${{ hashFiles('base/corpora/manifest.csv', 'base/corpora/cleaned.json') }}
      - run: pip install ./base
      - run: minitok corpus fetch
      # Apart from the corpus, since it changes with every entry.
      - uses: actions/cache@v6
        with:
          path: cache/results
          key: results-${{ github.sha }}
          restore-keys: results-
      - name: Rank every entry
        run: minitok leaderboard --participants base/participants
      - uses: actions/upload-artifact@v7
        with:
          name: leaderboard
          path: |
            base/participants/README.md
            base/participants/leaderboard.csv
            base/participants/leaderboard.png

  publish:
    needs: measure
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: leaderboard
          path: participants
      - name: Push it to the branch `leaderboard`
        run: bash .github/publish-leaderboard.sh
