format: 1
name: "`sell`: gold 6, was 5"
description: Passes with `--at old` and fails with `--at new`.
game: game.py
seed: 0
turns:
  - input: dig
  - input: dig
  - input: sell
    expect:
      facts: {gold: 5}
