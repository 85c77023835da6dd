name: One character
description: Whoever is spoken to replies, and nobody else.
game: night-ferry
turns:
  - input: null
  - input: Orla, how long is the crossing?
    expect:
      characters_responded_includes: [orla]
      characters_responded_max: 1
  - input: I ask Finch what is in his trunk.
    expect:
      characters_responded_includes: [finch]
      characters_responded_max: 1
