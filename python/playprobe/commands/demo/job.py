"""`demo`: the whole product on two games that come with it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playprobe import _core
from playprobe.agents.learning import load_learning
from playprobe.commands.check.job import check_subjects, notes_of
from playprobe.commands.explore.job import explore_subject
from playprobe.commands.reach.job import Reached, reach
from playprobe.commands.replay.job import replay
from playprobe.commands.train.job import Training, train
from playprobe.errors import PlayprobeError
from playprobe.formats.report import Report
from playprobe.formats.state import GameState
from playprobe.jobs.preparing.briefing import builtin_notes
from playprobe.jobs.running import log
from playprobe.jobs.scenarios.scenario_run import ScenarioResult
from playprobe.jobs.searching.search import opened
from playprobe.knowledge.store import Store
from playprobe.options.commands.check import CheckOptions
from playprobe.options.groups import SearchOptions
from playprobe.options.settings_file import NO_FILE, resolve_settings

SHOP = Path(_core.__file__).with_name("examples") / "shop"
_SHOP_STEPS = 5000  # Whatever the budget: all that it has to show is a few steps from the start.

GAME, OLD, NEW = "kitchen", "3", "4"
_STEPS = 400_000
# Of the budget, in steps or seconds.
_CHECKING_SHARE = 0.5
_EXPLORING_SHARE = 0.25
_TRAINING_SHARE = 2


@dataclass
class Demo:
    shop: Report  # The check of a game with source files. The rest is of the built-in game.
    explored: Report
    edges: list[int]  # In the graph: at first, after exploring, and after the check.
    report: Report
    replays: dict[str, ScenarioResult]  # The first finding's scenario, by version.
    # These need torch.
    training: Training | None = None
    function: str | None = None  # One that the update added.
    reached: Reached | None = None
    notices: list[str] = field(default_factory=list)


def demo(**options: Any) -> Demo:
    """Explains an update to a small Python game, edit by edit. Then, on a built-in game, explores
    a version, checks its update, and plays to a function that the update added. It reads no
    settings file."""
    given = options | {"game": GAME, "notes": builtin_notes(GAME), "accepted": NO_FILE}
    if given.get("steps") is not None:
        given["budget"] = None
    settings = resolve_settings(CheckOptions, "demo", given, NO_FILE, {"steps": _STEPS})
    shop = _check_shop(settings)
    notices = []
    try:
        load_learning()
    except PlayprobeError as error:
        notices.append(f"Archive search explored for PPO, and CA2 was left out: {error}.")

    graph = Store(GameState(settings.state, GAME)).graph
    edges = [len(graph.edges(None, None))]
    explorer = "archive" if notices else "ppo"
    log.info("Exploring version %s with %s", OLD, explorer)
    exploring = SearchOptions(
        game=GAME, agent=explorer, **_share(settings, "explore", _EXPLORING_SHARE)
    )
    with opened("explore", exploring, [OLD]) as ([subject], out):
        explored = explore_subject(exploring, subject, out)
    edges.append(len(graph.edges(None, None)))
    log.info("Checking the update to version %s", NEW)
    checking = replace(settings, **_share(settings, GAME, _CHECKING_SHARE))
    report = _check(checking, [OLD, NEW], "check")
    edges.append(len(graph.edges(None, None)))
    replays = {
        version: replay(checking.out / finding.scenario, version, state=settings.state).results[0]
        for finding in [each for each in report.findings if not each.declared][:1]
        for version in (OLD, NEW)
    }
    shown = Demo(shop, explored, edges, report, replays, notices=notices)
    if not notices:
        old = {node.name for edge in graph.edges(OLD, None) for node in (edge.head, edge.tail)}
        _play_to_new_function(shown, old, settings)
    return shown


def _check_shop(settings: CheckOptions) -> Report:
    log.info("Checking the update to shop")
    old, new = SHOP / "v1", SHOP / "v2"
    own = CheckOptions(
        game=str(new / "game.py"),
        notes=SHOP / "CHANGELOG.md",
        accepted=NO_FILE,
        steps=_SHOP_STEPS,
        seed=settings.seed,
        jobs=settings.jobs,
        out=settings.out,
    )
    # With one game in the state folder, `playprobe kg` needs no GAME after the demo.
    with TemporaryDirectory(prefix="playprobe-") as state:
        return _check(replace(own, state=Path(state)), [str(old), str(new)], "demo")


def _check(settings: CheckOptions, versions: list[str], owner: str) -> Report:
    with opened("check", settings, versions, owner) as (both, out):
        return check_subjects(settings, both, notes_of(settings, both), out)


def _play_to_new_function(shown: Demo, old: set[str], settings: CheckOptions) -> None:
    options = _share(settings, "train", _TRAINING_SHARE)
    shown.training = training = train("ca2", GAME, NEW, config=NO_FILE, device="cpu", **options)
    old = old.union(*shown.explored.coverage["functions"].values())
    learned = [str(each["function"]).partition(":")[2] for each in training.functions]
    if new := [name for name in learned if name not in old]:
        options = _share(settings, "reach", _EXPLORING_SHARE) | {"model": training.folder}
        shown.function = new[-1]  # The one that it reaches most often.
        shown.reached = reach(GAME, new[-1], NEW, config=NO_FILE, agent="ca2", **options)
    else:
        shown.notices.append("CA2 met no function that the update added. Raise the budget.")


def _share(settings: CheckOptions, stage: str, share: float) -> dict[str, Any]:
    amount: dict[str, Any] = {"budget": share * (settings.budget or 0)}
    if settings.steps:
        amount = {"steps": int(share * settings.steps) + 1}
    common = {name: getattr(settings, name) for name in ("seed", "jobs", "state")}
    return common | amount | {"out": settings.out / stage, "html": False, "accepted": NO_FILE}
