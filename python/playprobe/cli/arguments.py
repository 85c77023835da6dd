"""The command line's grammar. Values are checked by `options`, like those from Python."""

import sys
from argparse import SUPPRESS, Action, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.learning import LEARNERS, agent_names
from playprobe.cli import kg, playtest
from playprobe.cli.adding import OFF, ON, REPEATABLE, add
from playprobe.installation.kit_files import COMPILERS
from playprobe.options.builtin import DEVICES
from playprobe.options.limits import FAIL_ON_CHOICES, STARTERS, TRACES

_EPILOG = """\
GAME is the folder of a Godot, LÖVE, browser or pygame project (default: the version's),
a built-in ({builtins}), a .py file that defines Game, gym:ID, gym:MODULE:ID,
a C or C++ game's .so file, exec:COMMAND, a .ink file, or a story's folder.
A version V is a built-in's number, a folder, git:REF or pip:NAME==VERSION.
Exit status: 0 nothing to fix, 1 something to fix, 2 could not do the job.
A playprobe.toml can hold any option."""
_GDB = "gdb -q -ex run"
_COMPARING_ONLY = "at steps seeds seed max_episode_steps elements resume cluster"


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
    add(parser, "--version", "show the release", action=_Version, nargs=0, default=SUPPRESS)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, **style)

    demo = command("demo", "show the whole product on built-in games, with no settings")
    check = command("check", "find what changed and what broke between two versions")
    balance = command("balance", "compare win rates and other statistics of two versions")
    notes = command("notes", "draft the patch notes of an update from what it does to play")
    explore = command("explore", "play one version for coverage, faults and episodes")
    reach = command("reach", "write a short scenario that gets to a function or a line")
    train = command("train", "train an agent on one version")
    export = command("export", "write a trained policy as an ONNX file")
    replay = command("replay", "run scenarios")
    playtest_parser = command(
        "playtest", "let an AI player loose on a story or any other text game"
    )
    doctor = command("doctor", "vet a game's adapter")
    play = command("play", "play a built-in game in the terminal, or watch a scenario")
    bench = command("bench", "compare agents or ways of testing, or measure the built-ins' speed")
    kg.add_options(command("kg", "ask what play has taught about a game, or correct it"))
    profile = command("profile", "draw where a game spends its time, and list the lines reached")
    kit = command("kit", "print the folder of playprobe.h and the engines' scripts")
    init = command("init", "write a starter adapter and settings here")
    accept = command("accept", "let findings of the last report no longer fail a run")
    repair = command("repair", "apply the last report's repairs to outdated scenarios")
    comparing = [check, balance, notes]
    searching = [*comparing, explore, train, doctor, profile, reach]
    running = [*searching, replay, playtest_parser]
    reporting = [check, balance, explore, train, playtest_parser]

    add(kit, "--flags", "print a compiler's instead", nargs="?", const="gcc", choices=COMPILERS)
    add(kit, "--trace", "what those are for (default: exact)", choices=TRACES)
    add(
        init,
        "kind",
        "default: that of the project here, else python",
        nargs="?",
        choices=STARTERS,
    )
    add(init, "--workflow", "also write a workflow for GitHub Actions", action="store_true")
    add(accept, "ids ID", None, nargs="+")
    add(accept, "--reason TEXT", "to keep beside them")
    add(repair, "names SCENARIO", "a name or file (default: all)", nargs="*")
    add([accept, repair], "--out DIR", "of the report (default: playprobe-out)")
    add(export, "run DIR", "a run of `train`")
    add(export, "--to FILE", "default: policy.onnx in the run's folder")
    add(export, "--network FILE", "the one that it was trained with, if any")
    _add_play_options(play)
    _add_bench_options(bench)
    _add_train_options(train)

    add(searching, "game GAME", None, nargs="?")
    add(reach, "target TARGET", "NAME, FILE:NAME or FILE:LINE", nargs="?")
    add(reach, "--all", "a suite for every function instead", action="store_true")
    add(comparing, "--old V", "the version before the update")
    add(comparing, "--new V", "the version after it")
    add([check, balance], "--notes FILE", "its patch notes (default: git log)")
    add(
        [check, explore, reach],
        "--start-from PATH",
        "recorded play to go on from; repeatable",
        **REPEATABLE,
    )
    add(check, "--scenarios PATH", "stored ones to run too; repeatable", **REPEATABLE)
    add([*reporting, accept], "--accepted FILE", "default: playprobe-accepted.yaml")
    add(reporting, "--no-html", "write no page", dest="html", **OFF)
    add([check, balance, explore, bench], "--cluster ADDRESS", "of a Dask scheduler to spread over")
    playtest.add_options(playtest_parser)
    playtest.add_replay_options(replay)
    _add_llm_options([check, explore, replay, playtest_parser])
    add(replay, "paths FILE_OR_FOLDER", None, nargs="+")
    add(replay, "--scenario NAME", "run only the one with this name or file name")
    add(replay, "--game GAME", "play this instead of the game that each names")
    add(replay, "--undo EDITS", "ids of edits to take out of --at first", **REPEATABLE)
    add(replay, "--old V", "for --undo: the version before them (default: the report's)")
    of_one_version = [each for each in running if each not in comparing]
    add(of_one_version, "--at V", "the version (default: the game as it is here)")
    for each in (*searching, demo):
        _add_search_options(each, budget={doctor: 10, profile: 10, demo: "a few"}.get(each, 60))
        _add_agent_options(each, chosen=each is not train)
    failing = f"which of {', '.join(FAIL_ON_CHOICES)} give status 1, or none"
    add(reporting, "--fail-on KINDS", f"{failing} (default: all but not_reached)")
    add([check, explore, train], "--extractor FILE", "a .json or .py one; repeatable", **REPEATABLE)
    unplanned = "neither plan with the knowledge graph nor add to it"
    add([*comparing, explore, train, reach], "--no-graph", unplanned, dest="graph", **OFF)
    for each in (*running, demo):
        _add_run_options(each, step_timeout=60 if each is playtest_parser else 5)
    add([*running, bench], "--build COMMAND", "builds a compiled game's version")
    add([*running, bench], "--engine PROGRAM", "plays a project (default: the one on PATH)")
    add([*running, bench], "--trace SOURCE", "exact or sample (default: the best)")
    add(profile, "--sample-rate N", "a second (default: 4000)")
    debuggers = replay.add_mutually_exclusive_group()
    add(debuggers, "--under COMMAND", "first play it in one process under this program")
    add(debuggers, "--gdb", f"--under '{_GDB}'", action="store_const", const=_GDB, dest="under")
    configured = [*running, play, bench, accept, repair]
    add(configured, "--config FILE", "instead of playprobe.toml", type=Path)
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
    if len(games) > 1 or any(options[name] is not None for name in _COMPARING_ONLY.split()):
        parser.error("that is for comparing agents: add --agents, such as --agents random,ga,ppo")
    return options | {"game": games[0] if games else None}


def _add_llm_options(parsers: list[ArgumentParser]) -> None:
    groups = [each.add_argument_group("an optional language model") for each in parsers]
    add(groups, "--llm URL", "an OpenAI-compatible server, local or replay")
    add(groups, "--llm-model NAME", "default: the server's only one, or a small local one")
    add(groups, "--llm-timeout SECONDS", "for each request (default: 60; in a story, 180)")
    add(groups, "--narration LENGTH", "of a story's turns: full, or brief (default with local)")


def _add_play_options(play: ArgumentParser) -> None:
    add(play, "game GAME_OR_SCENARIO", "kitchen:keys for arrow keys", nargs="?")
    add(play, "--at V", "the version (default: the last, without its bugs)")
    add(play, "--seed N", "of the episode (default: 0)")
    add(play, "--record FILE", "write a scenario (.yaml) or an episode (.episodes)")
    add(play, "--gif FILE", "write an animation")


def _add_bench_options(bench: ArgumentParser) -> None:
    add(bench, "game GAME", "for speed, one built-in game (default: each)", nargs="*")
    add(bench, "--budget SECONDS", "for each agent's run (default: 60), or all the timing (30)")
    add(bench, "--jobs N", "cores to use (default: all)")
    add(bench, "--out DIR", "for the results (default: playprobe-out)")
    group = bench.add_argument_group("comparing agents")
    add(group, "--agents AGENTS", "such as random,ga,ppo,ppo:curiosity=icm,policy.py")
    add(group, "--at V", "the version (default: the game as it is here)")
    add(group, "--steps N", "for each run, instead of a time", type=float)
    add(group, "--seeds N", "runs for each agent and game (default: 5)")
    add(group, "--seed N", "the first of them (default: 0)")
    add(group, "--max-episode-steps N", "default: 2000")
    add(group, "--elements NAMES", "to look for in the log (default: count changed facts)")
    add(group, "--resume DIR", "keep the finished runs of the comparison there")
    group = bench.add_argument_group("the KLPEG paper's experiment")
    add(group, "--protocol", "run it; --agents then chooses among its methods", action="store_true")
    add(group, "--scramble", "with the names of things shuffled", **ON)
    _add_llm_options([bench])
    group = bench.add_argument_group("measuring speed")
    add(group, "--device", "default: auto", choices=DEVICES)
    add(group, "--peers NAMES", "the packages to compare with, or none (default: all)")


def _add_train_options(train: ArgumentParser) -> None:
    add(train, "agent AGENT", f"what to train: {', '.join(LEARNERS)}")
    add(train, "--device", "default: auto", choices=DEVICES)
    add(train, "--model DIR", "for the new run (default: a new folder under --state)")
    add(train, "--resume DIR", "a run to go on with")
    add(train, "--data PATH", "for ca2: a run, or episodes; repeatable", **REPEATABLE)


def _add_agent_options(parser: ArgumentParser, *, chosen: bool) -> None:
    if chosen:
        names = ", ".join(agent_names())
        add(parser, "--agent AGENT", f"{names} or a policy's .py file (default: archive)")
        add(parser, "--model DIR", "a run of `train` for ppo or ca2 to play by")
    add(parser, "--curiosity KINDS", "for ppo: any of count,rnd,icm, or none")
    add(parser, "--observe WHAT", "for a learner: state, facts or frames")
    add(parser, "--network FILE", "for ppo: a .py file that defines a torch module, Network")
    setting = "a setting of the agent; repeatable"
    add(parser, "--set NAME=VALUE", setting, dest="agent_options", **REPEATABLE)


def _add_search_options(parser: ArgumentParser, budget: object) -> None:
    add(parser, "--budget SECONDS", f"how long to take (default: {budget})")
    add(parser, "--steps N", "steps to play instead, which makes the run repeatable", type=float)
    add(parser, "--seed N", "of the search (default: 0)")
    add(parser, "--max-episode-steps N", "default: 2000")
    add(parser, "--mask FACT", "a fact or pattern to leave out; repeatable", **REPEATABLE)


def _add_run_options(parser: ArgumentParser, step_timeout: int) -> None:
    add(parser, "--jobs N", "cores to use (default: all)")
    add(parser, "--out DIR", "for report.json and scenarios (default: playprobe-out)")
    add(parser, "--state DIR", "for what is kept between runs (default: .playprobe)")
    add(parser, "--step-timeout SECONDS", f"a longer step is a hang (default: {step_timeout})")
    add(parser, "--memory-limit MB", "a game that uses more has crashed (default: 2048)")
    add(parser, "--verbose", "log each round and judgement", action="store_true")
