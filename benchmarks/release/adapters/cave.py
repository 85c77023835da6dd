"""Colossal Cave, with its own `suspend` and `resume`."""

import io

import adventure
import adventure.game

_SHOWN = ("deaths", "turns", "lamp_turns", "dwarf_stage", "is_finished")


class Game:
    check_saves = True
    actions = ["yes", "no", "north", "south", "east", "west", "up", "down", "enter", "back", "look"]
    actions += [f"{verb} {noun}" for verb in ("get", "drop", "on") for noun in ("lamp", "keys")]

    def reset(self, seed: int) -> str:
        self.cave = adventure.game.Game(seed)
        adventure.load_advent_dat(self.cave)
        self.cave.start()
        return self.cave.do_command(["no"])

    def step(self, action: str) -> str:
        return self.cave.do_command(action.split())

    def facts(self) -> dict[str, object]:
        facts = {name: getattr(self.cave, name) for name in _SHOWN}
        carrying = {thing.names[0] for thing in self.cave.inventory}
        return facts | {"done": facts["is_finished"], "room": self.cave.loc.n, "has": carrying}

    def save(self) -> bytes:
        self.cave.t_suspend(None, file := io.BytesIO())
        return file.getvalue()

    def load(self, saved: bytes) -> None:
        self.cave = adventure.game.Game.resume(io.BytesIO(saved))
