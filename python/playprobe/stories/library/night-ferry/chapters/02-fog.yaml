id: fog
title: The Bell
summary: Fog closes in at midnight. The ship's bell rings with nobody near it, and the engine stops.
beats:
  - The bell rings by itself
  - A church spire shows under the water
  - You find a clockwork hammer behind the bell
completion: You know who rang the bell.
characters: [orla, finch]
next: landing
