# Checks each pull request against the commit that it starts from.
name: playprobe
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The old version, and the commit messages that serve as notes.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Set the repository's variable PLAYPROBE_PACKAGE to git+URL, or to a manylinux wheel's URL.
      # Install the game's own dependencies here too.
      - run: sudo apt-get update && sudo apt-get install -y libdw-dev && pip install "$PACKAGE"
        env:
          PACKAGE: ${{ vars.PLAYPROBE_PACKAGE }}
      # The graph grows from run to run, and aims the next one.
      - uses: actions/cache@v4
        with:
          path: .playprobe
          key: playprobe-${{ github.run_id }}
          restore-keys: playprobe-
      - run: playprobe check --old "git:$BASE" --new .
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
      - if: always() && hashFiles('playprobe-out/summary.md') != ''
        run: cat playprobe-out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: playprobe
          path: playprobe-out
