name: Short input
description: A word or a mark still moves the story on.
game: night-ferry
turns:
  - input: null
  - input: ok
    expect:
      narrator_not_empty: true
      narrator_word_count_min: 20
  - input: "?"
    expect:
      narrator_not_empty: true
      narrator_word_count_min: 20
