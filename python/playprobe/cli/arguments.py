"""The command line's grammar. Values are checked by `options`, like those from Python."""

import sys
from argparse import SUPPRESS, Action, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.learning import LEARNERS, agent_names
from playprobe.cli import kg, playtest
from playprobe.installation.kit_files import COMPILERS
from playprobe.options.builtin import DEVICES
from playprobe.options.limits import FAIL_ON_CHOICES, STARTERS, TRACES

_EPILOG = """\
GAME is a built-in ({builtins}), a .py file that defines Game, gym:ID, gym:MODULE:ID,
a C or C++ game's .so file, exec:COMMAND, or a story's folder.
A version V is a built-in's number, a folder, git:REF or pip:NAME==VERSION.
Exit status: 0 nothing to fix, 1 something to fix, 2 could not do the job.
A playprobe.toml can hold any option."""


_GDB = "gdb -q -ex run"
_COMPARING_ONLY = (
    "at",
    "steps",
    "seeds",
    "seed",
    "max_episode_steps",
    "elements",
    "resume",
    "cluster",
)


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print("playprobe", version("playprobe"))
        parser.exit()


def parse(argv: Sequence[str] | None) -> dict[str, Any]:
    """The command, and its Python function's arguments."""
    style: dict[str, Any] = {
        "epilog": _EPILOG.format(builtins=", ".join(_core.builtin_names())),
        "formatter_class": RawDescriptionHelpFormatter,
        "allow_abbrev": False,  # An abbreviation would break when a later option shares it.
    }
    parser = ArgumentParser(
        "playprobe", description="Finds what an update to a game really changed.", **style
    )
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=SUPPRESS, help="show the release"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, **style)

    demo = command("demo", "show the whole product on built-in games, with no settings")
    check = command("check", "find what changed and what broke between two versions")
    notes = command("notes", "draft the patch notes of an update from what it does to play")
    explore = command("explore", "play one version for coverage, faults and episodes")
    reach = command("reach", "write a short scenario that gets to a function or a line")
    train = command("train", "train an agent on one version")
    replay = command("replay", "run scenarios")
    telling = command("playtest", "let an AI player loose on a story or any other text game")
    doctor = command("doctor", "vet a game's adapter")
    play = command("play", "play a built-in game in the terminal, or watch a scenario")
    bench = command("bench", "compare agents or ways of testing, or measure the built-ins' speed")
    kg.add_options(command("kg", "ask what play has taught about a game, or correct it"))
    profile = command("profile", "draw where a game spends its time, and list the lines reached")
    _add_kit_options(command("kit", "print the folder of playprobe.h and the Godot script"))
    _add_init_options(command("init", "write a starter adapter and settings here"))
    accept = command("accept", "let findings of the last report no longer fail a run")
    accept.add_argument("ids", nargs="+", metavar="ID")
    accept.add_argument("--reason", metavar="TEXT", help="to keep beside them")
    repair = command("repair", "apply the last report's repairs to outdated scenarios")
    repair.add_argument(
        "names", nargs="*", metavar="SCENARIO", help="a name or file (default: all)"
    )
    for each in (accept, repair):
        each.add_argument("--out", metavar="DIR", help="of the report (default: playprobe-out)")
        each.add_argument("--config", type=Path, metavar="FILE", help="instead of playprobe.toml")
    _add_play_options(play)
    _add_bench_options(bench)
    _add_train_options(train)

    for each in (check, notes, explore, train, doctor, profile, reach):
        each.add_argument("game", nargs="?", metavar="GAME")
    reach.add_argument("target", nargs="?", metavar="TARGET", help="NAME, FILE:NAME or FILE:LINE")
    reach.add_argument("--all", action="store_true", help="a suite for every function instead")
    for each in (check, notes):
        each.add_argument("--old", metavar="V", help="the version before the update")
        each.add_argument("--new", metavar="V", help="the version after it")
    check.add_argument("--notes", metavar="FILE", help="its patch notes (default: git log)")
    check.add_argument(
        "--scenarios", action="append", metavar="PATH", help="stored ones to run too; repeatable"
    )
    for each in (check, explore, train, telling, accept):
        each.add_argument("--accepted", metavar="FILE", help="default: playprobe-accepted.yaml")
    for each in (check, explore, train, telling):
        each.add_argument(
            "--no-html", action="store_false", dest="html", default=None, help="write no page"
        )
    for each in (check, explore, bench):
        each.add_argument("--cluster", metavar="ADDRESS", help="of a Dask scheduler to spread over")
    playtest.add_options(telling)
    playtest.add_replay_options(replay)
    for each in (check, explore, replay, telling):
        _add_llm_options(each)
    replay.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    replay.add_argument(
        "--scenario", metavar="NAME", help="run only the one with this name or file name"
    )
    replay.add_argument(
        "--game", metavar="GAME", help="play this instead of the game that each names"
    )
    replay.add_argument(
        "--undo", action="append", metavar="EDITS", help="ids of edits to take out of --at first"
    )
    replay.add_argument(
        "--old", metavar="V", help="for --undo: the version before them (default: the report's)"
    )
    for each in (explore, train, replay, doctor, profile, reach, telling):
        each.add_argument("--at", metavar="V", help="the version (default: the game as it is here)")
    for each in (check, notes, explore, train, doctor, profile, reach, demo):
        _add_search_options(each, budget={doctor: 10, profile: 10, demo: "a few"}.get(each, 60))
        _add_agent_options(each, chosen=each is not train)
    for each in (check, explore, train, telling):
        each.add_argument(
            "--fail-on",
            metavar="KINDS",
            help=f"which of {', '.join(FAIL_ON_CHOICES)} give status 1, or none "
            "(default: all but not_reached)",
        )
    for each in (check, explore, train):
        each.add_argument(
            "--extractor", action="append", metavar="FILE", help="a .json or .py one; repeatable"
        )
    for each in (check, notes, explore, train, reach):
        each.add_argument(
            "--no-graph",
            action="store_false",
            dest="graph",
            default=None,
            help="neither plan with the knowledge graph nor add to it",
        )
    for each in (check, notes, explore, train, replay, doctor, profile, reach, demo, telling):
        _add_run_options(each, step_timeout=60 if each is telling else 5)
    for each in (check, notes, explore, train, replay, doctor, profile, reach, bench, telling):
        each.add_argument("--build", metavar="COMMAND", help="builds a compiled game's version")
        each.add_argument("--trace", metavar="SOURCE", help="exact or sample (default: the best)")
    profile.add_argument("--sample-rate", type=int, metavar="N", help="a second (default: 4000)")
    debuggers = replay.add_mutually_exclusive_group().add_argument
    debuggers("--under", metavar="COMMAND", help="first play it in one process under this program")
    debuggers("--gdb", action="store_const", const=_GDB, dest="under", help=f"--under '{_GDB}'")
    for each in (
        check,
        notes,
        explore,
        train,
        replay,
        doctor,
        profile,
        reach,
        play,
        bench,
        telling,
    ):
        each.add_argument("--config", type=Path, metavar="FILE", help="instead of playprobe.toml")
    options = vars(parser.parse_args(kg.with_game(list(sys.argv[1:] if argv is None else argv))))
    if options["command"] == "reach" and not options["all"] and options["target"] is None:
        options["game"], options["target"] = None, options["game"]  # GAME is in playprobe.toml.
    if options["command"] == "notes":  # In Python, that is the name of a package.
        options["command"] = "draft_notes"
    if options["command"] == "playtest":
        options["game"] = options.pop("game_option") or options["game"]
    return _settle_bench(options, bench) if options["command"] == "bench" else options


def _settle_bench(options: dict[str, Any], parser: ArgumentParser) -> dict[str, Any]:
    """Without --protocol or --agents, it measures speed."""
    games = options.pop("game")
    if options.pop("protocol"):
        return options | {"command": "run_protocol", "games": games}
    if options["scramble"] or options["llm"]:
        parser.error("that is for the KLPEG paper's experiment: add --protocol")
    if options["agents"] is not None:
        return options | {"command": "compare_agents", "games": games}
    if len(games) > 1 or any(options[name] is not None for name in _COMPARING_ONLY):
        parser.error("that is for comparing agents: add --agents, such as --agents random,ga,ppo")
    return options | {"game": games[0] if games else None}


def _add_init_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "kind", nargs="?", choices=STARTERS, help="default: godot beside project.godot, else python"
    )
    add("--workflow", action="store_true", help="also write a workflow for GitHub Actions")


def _add_kit_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--flags", nargs="?", const="gcc", choices=COMPILERS, help="print a compiler's instead")
    add("--trace", choices=TRACES, help="what those are for (default: exact)")


def _add_llm_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("an optional language model").add_argument
    add("--llm", metavar="URL", help="an OpenAI-compatible server, local or replay")
    add("--llm-model", metavar="NAME", help="default: the server's only one, or a small local one")
    add(
        "--llm-timeout",
        type=float,
        metavar="SECONDS",
        help="for each request (default: 60; in a story, 180)",
    )


def _add_play_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", nargs="?", metavar="GAME_OR_SCENARIO", help="kitchen:keys for arrow keys")
    add("--at", metavar="V", help="the version (default: the last, without its bugs)")
    add("--seed", type=int, metavar="N", help="of the episode (default: 0)")
    add("--record", metavar="FILE", help="write a scenario (.yaml) or an episode (.episodes)")
    add("--gif", metavar="FILE", help="write an animation")


def _add_bench_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", nargs="*", metavar="GAME", help="for speed, one built-in game (default: each)")
    add(
        "--budget",
        type=float,
        metavar="SECONDS",
        help="for each agent's run (default: 60), or all the timing (30)",
    )
    add("--jobs", type=int, metavar="N", help="cores to use (default: all)")
    add("--out", metavar="DIR", help="for the results (default: playprobe-out)")
    add = parser.add_argument_group("comparing agents").add_argument
    add("--agents", metavar="AGENTS", help="such as random,ga,ppo,ppo:curiosity=icm,policy.py")
    add("--at", metavar="V", help="the version (default: the game as it is here)")
    add("--steps", type=float, metavar="N", help="for each run, instead of a time")
    add("--seeds", type=int, metavar="N", help="runs for each agent and game (default: 5)")
    add("--seed", type=int, metavar="N", help="the first of them (default: 0)")
    add("--max-episode-steps", type=int, metavar="N", help="default: 2000")
    add("--elements", metavar="NAMES", help="to look for in the log (default: count changed facts)")
    add("--resume", metavar="DIR", help="keep the finished runs of the comparison there")
    add = parser.add_argument_group("the KLPEG paper's experiment").add_argument
    add("--protocol", action="store_true", help="run it; --agents then chooses among its methods")
    add("--scramble", action="store_true", default=None, help="with the names of things shuffled")
    _add_llm_options(parser)
    add = parser.add_argument_group("measuring speed").add_argument
    add("--device", choices=DEVICES, help="default: auto")
    add("--peers", metavar="NAMES", help="the packages to compare with, or none (default: all)")


def _add_train_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("agent", metavar="AGENT", help=f"what to train: {', '.join(LEARNERS)}")
    add("--device", choices=DEVICES, help="default: auto")
    add("--model", metavar="DIR", help="for the new run (default: a new folder under --state)")
    add("--resume", metavar="DIR", help="a run to go on with")
    add("--data", action="append", metavar="PATH", help="for ca2: a run, or episodes; repeatable")


def _add_agent_options(parser: ArgumentParser, *, chosen: bool) -> None:
    add = parser.add_argument
    if chosen:
        names = ", ".join(agent_names())
        add("--agent", metavar="AGENT", help=f"{names} or a policy's .py file (default: archive)")
        add("--model", metavar="DIR", help="a run of `train` for ppo or ca2 to play by")
    add(
        "--curiosity",
        metavar="KINDS",
        help="for ppo: any of count,rnd,icm,code, or none",
    )
    add("--observe", metavar="WHAT", help="for a learner: state, facts or frames (default: state)")
    add(
        "--set",
        action="append",
        dest="agent_options",
        metavar="NAME=VALUE",
        help="a setting of the agent; repeatable",
    )


def _add_search_options(parser: ArgumentParser, budget: object) -> None:
    add = parser.add_argument
    add("--budget", type=float, metavar="SECONDS", help=f"how long to take (default: {budget})")
    add(
        "--steps",
        type=float,
        metavar="N",
        help="steps to play instead, which makes the run repeatable",
    )
    add("--seed", type=int, metavar="N", help="of the search (default: 0)")
    add("--max-episode-steps", type=int, metavar="N", help="default: 2000")
    add(
        "--mask", action="append", metavar="FACT", help="a fact or pattern to leave out; repeatable"
    )


def _add_run_options(parser: ArgumentParser, step_timeout: int) -> None:
    add = parser.add_argument
    add("--jobs", type=int, metavar="N", help="cores to use (default: all)")
    add("--out", metavar="DIR", help="for report.json and scenarios (default: playprobe-out)")
    add("--state", metavar="DIR", help="for what is kept between runs (default: .playprobe)")
    add(
        "--step-timeout",
        type=float,
        metavar="SECONDS",
        help=f"a longer step is a hang (default: {step_timeout})",
    )
    add(
        "--memory-limit",
        type=int,
        metavar="MB",
        help="a game that uses more has crashed (default: 2048)",
    )
    add("--verbose", action="store_true", help="log each round and ruling")
