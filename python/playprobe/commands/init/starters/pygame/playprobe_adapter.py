"""How playprobe plays the game, whose own main loop runs on a virtual clock."""

import playprobe


class Game(playprobe.PygameGame):
    script = "main.py"  # The file that starts the game.
    keys = ["left", "right", "up", "down", "space", "return"]

    def facts(self):
        """Whatever an update could change: `self.globals.score`, `self.locals.player.rect.x`."""
        return {"score": self.globals.score}
