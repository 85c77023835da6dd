name: Opening
description: The story opens with a scene, and the first look around gets an answer.
game: night-ferry
turns:
  - input: null
    expect:
      narrator_not_empty: true
      narrator_word_count_min: 40
      narrator_word_count_max: 300
  - input: I step aboard the ferry.
    expect:
      narrator_not_empty: true
      characters_responded_min: 1
  - input: I watch the ferry leave the dock.
    expect:
      narrator_not_empty: true
      beats_hit_any: true
