name: Both characters
description: A word to the whole boat gets a reply from each.
game: night-ferry
turns:
  - input: null
  - input: I ask them both whether they hear the ticking.
    expect:
      characters_responded_min: 2
      characters_responded_includes: [orla, finch]
  - input: Orla and Finch, help me with this rope.
    expect:
      characters_responded_min: 2
