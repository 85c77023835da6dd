"""Options: their defaults and limits, and how playprobe.toml and the command line combine."""

import subprocess
import sys
from pathlib import Path

import pytest

from playprobe.errors import PlayprobeError
from playprobe.options.commands.check import CheckOptions
from playprobe.options.commands.compare import ComparisonOptions
from playprobe.options.limits import FAILURES
from playprobe.options.settings_file import resolve_settings


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def configure(text, path="playprobe.toml"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Path(path)


def test_without_a_file_everything_has_its_default():
    settings = resolve_settings(CheckOptions, "check", {"seed": None})
    assert settings == CheckOptions()
    assert (settings.budget, settings.steps, settings.fail_on) == (60, None, set(FAILURES))


def test_given_values_beat_the_commands_table_which_beats_the_top_level():
    configure("seed = 1\njobs = 1\nmax-episode-steps = 1\n[check]\nseed = 2\njobs = 2")
    settings = resolve_settings(CheckOptions, "check", {"seed": 0})
    assert (settings.seed, settings.jobs, settings.max_episode_steps) == (0, 2, 1)
    assert resolve_settings(CheckOptions, "explore", {}).seed == 1


def test_of_budget_and_steps_the_stronger_level_wins():
    configure("steps = 1e3\n[check]\nbudget = 5")

    def effort(command, **given):
        settings = resolve_settings(CheckOptions, command, given)
        return settings.budget, settings.steps

    assert effort("explore") == (None, 1000)
    assert effort("explore", budget=9) == (9, None)
    assert effort("check") == (5, None)
    assert effort("check", steps=7) == (None, 7)


def test_the_file_is_the_named_one_else_here_else_beside_the_game():
    given = {"game": "cave/game.py"}
    configure("seed = 1", "cave/playprobe.toml")
    assert resolve_settings(CheckOptions, "check", given).seed == 1
    configure("seed = 2")
    assert resolve_settings(CheckOptions, "check", given).seed == 2
    assert (
        resolve_settings(CheckOptions, "check", given, configure("seed = 3", "other.toml")).seed
        == 3
    )


def test_paths_in_the_file_are_relative_to_the_file():
    text = 'game = "g.py"\nold = "1"\nnew = "."\nat = "git:v1"\nnotes = "N.md"\nout = "/abs"'
    settings = resolve_settings(
        CheckOptions, "check", {"state": "mine"}, configure(text, "ci/p.toml")
    )
    assert (settings.game, settings.old, settings.new) == ("ci/g.py", "ci/1", "ci")
    assert (settings.at, settings.notes) == ("git:v1", Path("ci/N.md"))
    assert (settings.out, settings.state) == (Path("/abs"), Path("mine"))


def test_a_builtins_versions_are_not_paths():
    config = configure('game = "kitchen"\nold = 1\nnew = "2-clean"', "ci/p.toml")
    settings = resolve_settings(CheckOptions, "check", {}, config)
    assert (settings.game, settings.old, settings.new) == ("kitchen", "1", "2-clean")


def test_renames_may_be_dotted_with_or_without_quotes():
    configure('[renames]\ninventory.log = "inventory.wood"\n"a.b" = "c"\n"go up" = "climb"')
    expected = {"inventory.log": "inventory.wood", "a.b": "c", "go up": "climb"}
    assert resolve_settings(CheckOptions, "check", {}).renames == expected


@pytest.mark.parametrize(
    ("value", "kinds"),
    [
        ("crash, Hang", {"crash", "hang"}),
        (["undeclared", "crash,softlock"], {"change", "crash", "softlock"}),
        ("crash,not_reached", {"crash", "not_reached"}),
        ("not-reached", {"not_reached"}),
        ("none", set()),
    ],
)
def test_fail_on_takes_a_list_or_commas(value, kinds):
    assert resolve_settings(CheckOptions, "check", {"fail_on": value}).fail_on == kinds


def test_policies_are_found_beside_the_file_that_names_them(tmp_path):
    (file := tmp_path / "team" / "playprobe.toml").parent.mkdir()
    file.write_text('agent = "mine.py:greed=1"\nagents = ["random", "mine.py"]\n')
    settings = resolve_settings(ComparisonOptions, "bench", {}, file)
    assert settings.agent == f"{file.parent}/mine.py:greed=1"
    assert [*settings.agents.values()] == ["random", f"{file.parent}/mine.py"]


def test_a_file_saved_on_windows_is_read():
    configure('mask = ["caf\u00e9.*"]\r\nseed = 4\r\n'.encode("utf-8-sig"))
    assert resolve_settings(CheckOptions, "check", {}) == CheckOptions(
        seed=4, mask=("caf\u00e9.*",)
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"budget": 0}, "--budget must be a number of seconds above 0"),
        ({"budget": float("nan")}, "--budget must be"),
        ({"budget": 1, "steps": 1}, "exclude each other"),
        ({"steps": 1.5}, "--steps must be a whole number"),
        ({"jobs": True}, "--jobs must be a whole number"),
        ({"seed": -1}, "--seed must be a whole number from 0"),
        ({"max_episode_steps": 100_001}, "--max-episode-steps .* to 100,000"),
        ({"memory_limit": 2}, "--memory-limit .* megabytes"),
        ({"memory_limit": 2**24 + 1}, "--memory-limit .* to 16,777,216"),
        ({"jobs": 1025}, "--jobs .* to 1,024"),
        ({"seed": 2**32}, "--seed .* to 4,294,967,295"),
        ({"step_timeout": 1e7 + 1}, "--step-timeout .* at most 10,000,000"),
        ({"turns": 10**6 + 1}, "--turns .* to 1,000,000"),
        ({"fail_on": "crashes"}, "did you mean crash"),
        ({"fail_on": "none,crash"}, "cannot hold 'none'"),
        ({"fail_on": ""}, "--fail-on must be"),
        ({"out": ""}, "--out must be a path"),
        ({"mask": [1]}, "--mask must be a list"),
        ({"renames": {"a": "c", "b": "c"}}, "gives both 'a' and 'b' the name 'c'"),
        ({"seed": "5"}, "--seed must be a whole number .* not the text '5'"),
        ({"html": 1}, "--html must be true or false"),
        ({"seeds": [1, 1]}, "--seeds must be .* different seeds"),
        ({"agents": "ga,ga"}, "--agents has two agents of one name"),
        ({"elements": {"ore": "("}}, "--elements gives 'ore' a broken regular expression"),
        ({"sead": 1}, "Did you mean seed"),
    ],
)
def test_a_bad_value_names_the_option_and_what_fits(given, message):
    with pytest.raises(PlayprobeError, match=message):
        resolve_settings(CheckOptions, "check", given)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("budgit = 5", r"playprobe.toml: budgit is not an option. Did you mean budget"),
        ("[chekc]\nseed = 1", r"Did you mean check"),
        ("[explore]\nsteps = 'many'", r"\[explore\] steps must be a whole number"),
        ("check = 1", r"must be a table"),
        ("budget = 1\nsteps = 1", r"exclude each other"),
        ("fail-on = 'none'\nfail_on = 'crash'", r"given twice"),
        ("old = 1.10", r"old must be .*in quotes"),
        ("[renames]\na = 'b'\nseed = 3", r"goes above the \[renames\] line"),
        ("[renames]\na.b = 'c'\n'a.b' = 'd'", r"renames 'a.b' twice"),
        ("seed = 1\nout = out", r"not valid TOML.*line 2"),
        ("seed = 1\r\njobs =\xa01", r"line 2, column 7.*no-break space.*type it again"),
        ("seed\u202f= 1", r"narrow no-break space"),
        ("\u200bseed = 1", r"invisible character there \(zero width space\)"),
        ("game = \u201ca.py\u201d", r"curly quote"),
        ('game = "games\\mine.py"', r"Write a path with /"),
        ("seed = 0x" + "f" * 17, r"number too large"),
        pytest.param("a." * 400_000 + "a = 1", r"toml:1: .*64 dotted parts", id="dots"),
        pytest.param("mask = " + "{a.a.a.a.a = " * 250 + "1" + "}" * 250, "too deeply", id="deep"),
        pytest.param("#" + "\xe9" * 600_000, r"over the 1 MB", id="bytes"),
        ("seed = 1".encode("utf-16"), r"save it as UTF-8"),
        pytest.param("#" * (1 << 20 | 1), r"over the 1 MB", id="huge"),
    ],
)
def test_a_mistake_in_the_file_is_an_error_for_every_command(text, message):
    configure(text)
    with pytest.raises(PlayprobeError, match=message):
        resolve_settings(CheckOptions, "check", {})


def test_a_named_file_must_exist():
    with pytest.raises(PlayprobeError, match=r"cannot read gone\.toml"):
        resolve_settings(CheckOptions, "check", {}, Path("gone.toml"))


def test_settings_made_directly_are_validated_too():
    with pytest.raises(PlayprobeError, match="--step-timeout"):
        CheckOptions(step_timeout=-1)


def test_a_command_accepts_the_options_of_the_others_and_keeps_only_its_own():
    configure("sample_rate = 10\n[check]\nturns = 3")
    assert resolve_settings(CheckOptions, "check", {"gif": "a.gif"}) == CheckOptions()


def test_neither_help_nor_a_worker_imports_pydantic():
    modules = ["cli", "agents.loading", "stories.game", "formats.scenario", "engines.python"]
    modules += [f"workers.{name}" for name in ("playtest", "refereeing", "solo", "walkthrough")]
    imports = ", ".join(f"playprobe.{name}" for name in modules)
    code = f"import sys, {imports}; assert 'pydantic' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
