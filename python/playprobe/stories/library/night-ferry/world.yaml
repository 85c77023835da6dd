setting: >
  An old steam ferry, the Heron, crosses a cold mountain lake at night. A drowned village lies under
  the water. You are a courier with a parcel of medicine that has to reach the far shore by dawn.
tone: Quiet, eerie and warm. Short, concrete sentences.
rules:
  - There is no magic, and every strange thing has a human cause.
  - Nobody dies.
