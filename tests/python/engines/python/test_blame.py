"""Which exceptions are the game's crashes, and how they are worded."""

import os
import resource
from pathlib import Path

import pytest

from playprobe.errors import PlayprobeError

ADAPTER = """
    import furnace

    class Game:
        actions = ["take", "typo"]
        def __init__(self): self.furnace = furnace.Furnace()
        def reset(self, seed): self.seed = seed
        def step(self, action):
            self.furnace.take(self.seed) if action == "take" else self.typo
        def facts(self):
            return {"heat": {7: lambda: self.typo, 8: self.furnace.heat}.get(self.seed, int)()}
"""
FURNACE = """
    import json
    class Furnace:
        def take(self, slot):
            return {}[slot]
        def heat(self):
            return json.loads(__file__)
"""


def crash_of(console, seed=0):
    assert console.reset(seed) is None
    return console.step("take")


def test_a_crash_names_the_innermost_game_frame_without_machine_paths(open_version, tmp_path):
    _, summary, detail = crash_of(open_version(ADAPTER, inside=False, furnace=FURNACE), seed=3)
    assert summary == "KeyError in Furnace.take, furnace.py:4"
    assert detail.endswith(
        'File "furnace.py", line 4, in Furnace.take\n    return {}[slot]\nKeyError: 3'
    )
    assert str(tmp_path) not in detail


def test_a_signature_survives_moved_lines_and_other_values_but_not_another_cause(open_version):
    old = crash_of(open_version(ADAPTER, furnace=FURNACE), seed=1)
    moved = FURNACE.replace("import json", "import json\n\n")
    new = crash_of(open_version(ADAPTER, version="v2", furnace=moved), seed=2)
    other = FURNACE.replace("{}[slot]", "{}['fuel']")
    assert new[0] == old[0] != crash_of(open_version(ADAPTER, version="v3", furnace=other))[0]
    assert new[1] != old[1]


def test_a_library_exception_is_blamed_on_the_game_code_that_called_it(open_version):
    _, summary, detail = open_version(ADAPTER, furnace=FURNACE).reset(8)
    assert summary == "JSONDecodeError in Furnace.heat, furnace.py:6"
    assert 'File "json/decoder.py"' in detail


def test_runaway_recursion_has_one_signature_wherever_the_stack_runs_out(open_version):
    furnace = """
        class Furnace:
            heat = int
            def take(self, depth):
                self.take(depth - 1) if depth else self.burn()
            def burn(self):
                self.log()
                self.spread()
            def spread(self):
                self.burn()
            def log(self): pass
    """
    console = open_version(ADAPTER, furnace=furnace)
    crashes = [crash_of(console, seed) for seed in range(4)]
    assert {summary for _, summary, _ in crashes} == {
        "RecursionError in Furnace.burn, furnace.py:7"
    }
    assert len({signature for signature, _, _ in crashes}) == 1
    assert len(crashes[0][2].splitlines()) < 20


def test_exiting_is_a_crash(open_version):
    furnace = FURNACE.replace("return {}[slot]", "raise SystemExit(0)")
    assert crash_of(open_version(ADAPTER, furnace=furnace))[1].startswith("SystemExit in Furnace")


def test_eating_all_memory_is_a_crash_each_time(open_version):
    console = open_version("""
        class Game:
            actions = ["take"]
            def reset(self, seed):
                self.hoard = None
                self.hoard = [None] * 10**5
            def step(self, action):
                for slot in range(10**7): self.hoard[slot % 10**5] = [self.hoard[slot % 10**5]]
            def facts(self): return {}
    """)
    if (child := os.fork()) == 0:
        status = 1
        try:
            in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (in_use + 50_000_000,) * 2)
            status = int(not all(crash_of(console)[1].startswith("MemoryError") for _ in range(2)))
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


def test_an_exception_in_an_adapter_outside_the_version_is_an_error(open_version):
    console = open_version(ADAPTER, inside=False, furnace=FURNACE)
    console.reset(0)
    with pytest.raises(PlayprobeError, match=r"adapter's step\(\) raised Attr.* at adapter\.py:8"):
        console.step("typo")


def test_inside_the_version_only_reset_and_step_are_game_code(open_version):
    console = open_version(ADAPTER, furnace=FURNACE)
    console.reset(0)
    assert console.step("typo")[1] == "AttributeError in Game.step, game.py:8"
    with pytest.raises(PlayprobeError, match=r"adapter's facts\(\) raised .* at game\.py:10"):
        console.reset(7)


def test_a_mistake_in_the_constructor_is_an_error(open_version):
    with pytest.raises(PlayprobeError, match=r"adapter's Game\(\) raised .* at game\.py:5"):
        open_version(ADAPTER, furnace="")


def test_game_code_that_crashes_under_the_constructor_is_a_crash_of_the_first_reset(open_version):
    console = open_version(ADAPTER, furnace="def Furnace(): 1 / 0")
    assert console.reset(0)[1] == "ZeroDivisionError in Furnace, furnace.py:1"


def test_a_missing_dependency_is_an_error(open_version):
    with pytest.raises(PlayprobeError, match="no_such_engine"):
        open_version(ADAPTER, furnace="def Furnace(): import no_such_engine")
