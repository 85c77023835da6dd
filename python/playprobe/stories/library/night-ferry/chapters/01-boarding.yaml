id: boarding
title: Last Boat Out
summary: You board the Heron at dusk. Captain Orla is in a hurry, and the only other passenger guards a trunk.
beats:
  - You step aboard the ferry
  - Something ticks inside Finch's trunk
  - The ferry leaves the dock
completion: The ferry is out on the lake.
characters: [orla, finch]
next: fog
