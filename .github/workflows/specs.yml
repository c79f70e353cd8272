# Checks the specs, that generated/ follows from them, and what a pull request changes in meaning.
name: specs

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  specs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install isocall
        run: pip install .
      - name: Check the specs and the policies
        run: isocall check --format github
      - name: Check for drift
        run: isocall generate --check --format github
      - name: Review the change in meaning
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          ACCEPTED: ${{ contains(github.event.pull_request.labels.*.name, 'weaker-accepted') }}
        run: |
          if [ "$ACCEPTED" = true ]; then
            isocall diff "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"
          else
            isocall diff "$BASE" --format markdown --fail-on weaker >> "$GITHUB_STEP_SUMMARY"
          fi
