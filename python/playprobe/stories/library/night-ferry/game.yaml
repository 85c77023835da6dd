id: night-ferry
title: The Night Ferry
description: A courier crosses a lake in fog, on a ferry whose bell rings by itself.
characters: [orla, finch]
chapters: [boarding, fog, landing]
