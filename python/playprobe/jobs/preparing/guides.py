"""Lets trained models take turns with search: CA2 toward the job's functions, PPO as it likes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from playprobe import _core
from playprobe.agents.choice import AgentChoice
from playprobe.agents.demonstrations import data_folder, read_index
from playprobe.agents.models import latest_model, learner_of, model_file
from playprobe.errors import PlayprobeError, some_of
from playprobe.formats.state import GameState
from playprobe.options.groups import DEFAULT_AGENT, FolderOptions

_ATTEMPTS = 12  # At each function, after which a guide leaves it to search.


def aim_models(
    options: _core.JobOptions,
    agent: AgentChoice,
    settings: FolderOptions,
    game: str,
    goals: Sequence[_core.Function],
    *,
    singly: bool = True,
) -> list[str]:
    """Returns notices, which name goals if they are wanted `singly`. A model that was not asked for
    is never a reason to fail."""
    named = goals if singly else []
    if agent.name == "ca2":
        options.setup = replace(agent, goals=goals).setup(game)
        return _strangers(agent.file, named) if agent.file else []
    if agent.name != DEFAULT_AGENT:  # Any other is chosen for its own play.
        return []
    notices = []
    for learner in ("ca2", "ppo"):
        is_named = settings.model is not None and (learner_of(settings.model) or "ca2") == learner
        if settings.model and is_named:
            file: Path | None = model_file(settings.model, learner)
        else:
            useful = not settings.model and (goals or learner == "ppo")
            file = latest_model(GameState(settings.state, game), learner) if useful else None
        try:
            notices += _add_guide(options, learner, file, game, goals) if file else []
        except PlayprobeError as error:
            if is_named:
                raise
            notices.append(f"A stored model was left out: {error}.")
        else:
            notices += _strangers(file, named) if file and learner == "ca2" else []
    return notices


def _add_guide(
    options: _core.JobOptions, learner: str, file: Path, game: str, goals: Sequence[_core.Function]
) -> list[str]:
    guide = AgentChoice("ppo", {}, file)
    if learner == "ca2":
        guide = AgentChoice("ca2", {"attempts": str(_ATTEMPTS)}, file, goals=goals)
    guide.admit(options, game)
    if learner == "ca2" and not goals:
        return ["The model had no function to aim at: neither the diff nor the notes lead to one."]
    options.guides = [*options.guides, _core.Guide(guide.name, guide.setup(game))]
    return [f"The model in {file.parent.name} took turns with search."]


def _strangers(file: Path, goals: Sequence[_core.Function]) -> list[str]:
    """A notice of the goals that the model has never met, as far as its run's data tells."""
    try:
        folder = data_folder(file.parent)
        met = read_index(folder)["functions"] if folder else None
    except PlayprobeError:
        return []
    if met is None:
        return []
    names = sorted(
        {g.name for g in goals if not any(k.endswith((f":{g.name}", f".{g.name}")) for k in met)}
    )
    fix = "so it could not aim there. Train it on this version."
    return [f"The model has never met {some_of(names)}, {fix}"] * bool(names)
