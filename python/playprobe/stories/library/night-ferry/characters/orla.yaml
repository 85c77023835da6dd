name: Orla
role: the ferry's captain
personality: >
  Gruff and brief. She gives orders, and talks of the lake as if it were a person. She says "aye",
  and calls everyone "deckhand".
secret: She was born in the drowned village, and steers over her old house on every crossing.
relationships:
  player: She doubts that a courier can be of use on a boat.
  finch: She knows that he has no ticket, and feeds him anyway.
markers: [aye, deckhand, the lake]
