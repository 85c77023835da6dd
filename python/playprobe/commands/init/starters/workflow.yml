# Checks each pull request against the branch that it would be merged into.
name: @NAME@
on:
  pull_request:
  # A pull request can read the caches of its target branch, but not those of another pull request.
  push:
    branches: @BRANCHES@
permissions:
  contents: read
env:
  GAME_FOLDER: @FOLDER@
  # What pip installs playprobe from: git+URL@COMMIT, or the URL or path of an sdist or a wheel.
  # The repository's variable comes first.
  PLAYPROBE_PACKAGE: @PACKAGE@
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The old version, and the commit messages that serve as notes.
          submodules: recursive
      - uses: actions/setup-python@v5
        with:
          python-version: @PYTHON@
      - name: Keep playprobe compiled
        uses: actions/cache@v4
        with:
          path: ~/.cache/pip/wheels
          key: playprobe-wheel-${{ env.pythonLocation }}-${{ env.PLAYPROBE_PACKAGE }}
      - name: Install playprobe
        run: |
          : "${PLAYPROBE_PACKAGE:?set this variable of the repository to git+URL of playprobe}"
          sudo apt-get update
          sudo apt-get install -y @DEBIAN@
          pip install @PIP@
      - name: Install what the game needs # Add to this as you need.
        working-directory: ${{ env.GAME_FOLDER }}
        run: if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
      - name: Restore the graph # It grows from run to run, and aims the next one.
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.GAME_FOLDER }}/.playprobe/*/graph.sqlite
          key: playprobe-graph-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: playprobe-graph-
      # HEAD merges the pull request into its first parent, the target branch as it is now.
      - name: Check the pull request
        if: github.event_name == 'pull_request'
        working-directory: ${{ env.GAME_FOLDER }}
        run: playprobe check --old 'git:HEAD^1' --new . --out playprobe-out --state .playprobe
      - name: Grow the graph # A fault found here is reported, but is no failure of this push.
        if: github.event_name == 'push'
        working-directory: ${{ env.GAME_FOLDER }}
        run: playprobe explore --at . --out playprobe-out --state .playprobe || [ $? = 1 ]
      - name: Save the graph
        if: always()
        uses: actions/cache/save@v4
        with:
          path: ${{ env.GAME_FOLDER }}/.playprobe/*/graph.sqlite
          key: playprobe-graph-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Show the summary
        if: always()
        working-directory: ${{ env.GAME_FOLDER }}
        run: if [ -f playprobe-out/summary.md ]; then cat playprobe-out/summary.md >>"$GITHUB_STEP_SUMMARY"; fi
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: playprobe
          path: ${{ env.GAME_FOLDER }}/playprobe-out
