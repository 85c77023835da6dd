id: landing
title: Before Dawn
summary: The night is running out. The engine needs all three of you, and Orla has something to tell.
beats:
  - Finch mends the engine
  - Orla speaks of her home in the drowned village
  - You carry the parcel ashore
completion: The ferry has reached the far shore.
characters: [orla, finch]
next: null
