"""The seeded updates. Each has one edit that matters among some that do not."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from playprobe.versions.resolving.pip import install


class Patch(NamedTuple):
    file: str
    old: str
    new: str


class Subject(NamedTuple):
    release: str
    harmless: Sequence[Patch]
    breaks: dict[str, Sequence[Patch]]

    def version(self, folder: Path, patches: Sequence[Patch] = ()) -> Path:
        package, dependencies = install(self.release, print)
        os.environ["PYTHONPATH"] = str(dependencies)  # A folder brings none of its own.
        shutil.rmtree(folder, ignore_errors=True)
        unneeded = shutil.ignore_patterns(
            "__pycache__", "bin", "tests", "img", "font", "web", "*.zip"
        )
        shutil.copytree(package, folder, ignore=unneeded)
        for name, old, new in patches:
            source = (folder / name).read_text()
            assert source.count(old) == 1, (name, old)
            (folder / name).write_text(source.replace(old, new))
        return folder


def _after(file: str, line: str, more: str) -> Patch:
    return Patch(file, line, f"{line}\n        {more}")


_FOUR = "pettingzoo/classic/connect_four/connect_four.py"
_UNO, _LEDUC = "rlcard/games/uno/game.py", "rlcard/games/leducholdem/game.py"
_HISTORY = ("self.history = []", "self.history = list()")
_DEAL = "self.dealer = Dealer(self.np_random)"
_DRAW_AND_DEAL = (_DEAL, f"self.np_random.random()\n        {_DEAL}")
# Each shift's number was set to move the first seat's win rate in random play by about 5 points.
BALANCE = {
    "connect_four": Subject(
        "pettingzoo==1.28.0",
        [
            Patch(_FOUR, "opp_player = (cur_player + 1) % 2", "opp_player = 1 - cur_player"),
            Patch(_FOUR, "list(range(41, -1, -1))", "reversed(range(42))"),
            Patch(_FOUR, "x in [1, 2] for x", "x != 0 for x"),
        ],
        {
            "shift": [
                _after(
                    _FOUR,
                    "self.agent_selection = self._agent_selector.reset()",
                    "if np.random.default_rng(seed).random() < 0.435:\n"
                    "            self.agent_selection = self._agent_selector.next()",
                )
            ],
            "luck": [],  # It has none.
        },
    ),
    "uno": Subject(
        "rlcard==1.2.0",
        [
            Patch(_UNO, *_HISTORY),
            Patch(
                _UNO,
                "[0 for _ in range(self.num_players)]\n\n        # Initialize a d",
                "[0] * self.num_players\n\n        # Initialize a d",
            ),
            Patch(_UNO, "self.payoffs[1 - winner[0]]", "self.payoffs[(winner[0] + 1) % 2]"),
        ],
        {
            "shift": [
                Patch(
                    _UNO,
                    "self.dealer.deal_cards(player, 7)",
                    "self.dealer.deal_cards(player, 12 if player.player_id == 0 else 7)",
                )
            ],
            "luck": [Patch(_UNO, *_DRAW_AND_DEAL)],
        },
    ),
    "leduc": Subject(
        "rlcard==1.2.0",
        [
            Patch(_LEDUC, *_HISTORY),
            Patch(_LEDUC, "b = (s + 1) % self.num_players", "b = (1 + s) % self.num_players"),
            Patch(_LEDUC, "self.game_pointer = s\n", "self.game_pointer = int(s)\n"),
        ],
        {
            "shift": [
                Patch(
                    _LEDUC,
                    "s = self.np_random.randint(0, self.num_players)",
                    "s = int(self.np_random.random() > 0.736)",
                )
            ],
            "luck": [Patch(_LEDUC, *_DRAW_AND_DEAL)],
        },
    ),
}

_CAVE = "adventure/game.py"
_JSON, _BOARD = "diplomacy/utils/jsonable.py", "diplomacy/engine/game.py"
_WRITTEN = "{key: parsing.to_json(getattr(self, key), key_type) for key, key_type in model.items()}"
SAVES = {
    "cave": Subject(
        "adventure==1.7",
        [Patch(_CAVE, "self.output += '\\n'", "self.output = self.output + '\\n'")],
        {
            "renamed": [
                Patch(_CAVE, "self.random_state = r.getstate()", "self.dice = r.getstate()"),
                Patch(_CAVE, "setstate(game.random_state)", "setstate(game.dice)"),
                Patch(_CAVE, "del game.random_state", "del game.dice"),
            ],
            "dropped": [
                Patch(
                    _CAVE,
                    "    def random(self):",
                    "    def __getstate__(self):\n"
                    "        return {k: v for k, v in vars(self).items() if k != 'lamp_turns'}\n\n"
                    "    def random(self):",
                )
            ],
            "default": [Patch(_CAVE, "lamp_turns = 330", "lamp_turns = 400")],
        },
    ),
    "diplomacy_board": Subject(
        "diplomacy==1.1.2",
        [
            Patch(
                _JSON,
                "default_json_dict = {key: None for key in model}",
                "default_json_dict = dict.fromkeys(model)",
            )
        ],
        {
            "renamed": [
                Patch(
                    _JSON, _WRITTEN, _WRITTEN.replace("{key:", "{key.replace('centers', 'supply'):")
                ),
                Patch(
                    _JSON,
                    "to_type(default_json_dict[key]",
                    "to_type(default_json_dict.get(key.replace('centers', 'supply'))",
                ),
            ],
            "dropped": [Patch(_JSON, _WRITTEN, _WRITTEN.replace("}", " if key != 'influence'}"))],
            "default": [
                Patch(
                    _BOARD,
                    "N_CONTROLS: parsing.OptionalValueType(int)",
                    "N_CONTROLS: parsing.DefaultValueType(int, 7)",
                )
            ],
        },
    ),
}
