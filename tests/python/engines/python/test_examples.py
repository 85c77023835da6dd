"""The adapters and the small game under examples/."""

from pathlib import Path

import pytest

from playprobe import _core
from playprobe.engines.python import GameCode, load_game_file, python_game

EXAMPLES = Path(__file__).parents[4] / "examples"


def sell_a_pie(version, fruit):
    folder = EXAMPLES / "shop" / version
    console = _core.Console(python_game(load_game_file(folder / "game.py"), GameCode(folder)))
    console.reset(0)
    for verb in ("buy", "buy", "bake"):
        console.step(f"{verb} {fruit}")
    crash = console.step("sell pie")
    return crash[1] if crash else console.facts["gold"]


def test_the_second_shop_has_a_quiet_change_and_a_crash():
    assert (sell_a_pie("v1", "apple"), sell_a_pie("v2", "apple")) == (13, 12)
    assert sell_a_pie("v1", "plum") == 13
    assert sell_a_pie("v2", "plum").startswith("KeyError in Game.sell, game.py:")


@pytest.mark.parametrize("adapter", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_adapter_takes_at_most_forty_lines(adapter):
    assert len(adapter.read_text().splitlines()) <= 40
