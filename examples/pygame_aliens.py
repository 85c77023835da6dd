"""pygame's Aliens, unmodified. A version is a folder with aliens.py and data/ in it."""

import playprobe


class Game(playprobe.PygameGame):
    script = "aliens.py"
    keys = {
        "left": "left",
        "right": "right",
        "fire": "space",
        "fire left": ["space", "left"],
        "fire right": ["space", "right"],
        "wait": [],
    }

    def facts(self) -> dict:
        main = self.locals  # The variables of main(), which is paused in its loop.
        return {
            "score": self.globals.SCORE,
            "x": main.player.rect.centerx,
            "alive": main.player.alive(),
            "aliens": len(main.aliens),
            "shots": len(main.shots),
            "bombs": len(main.bombs),
        }
