"""Finds a learner's stored model: in the run that is named, or the latest in `--state`."""

from pathlib import Path

from playprobe.agents.learning import LEARNERS
from playprobe.errors import PlayprobeError
from playprobe.formats.state import GameState


def model_name(agent: str) -> str:
    return f"model.{agent}"


def model_file(model: Path, agent: str) -> Path:
    """A model is named by its run's folder, or by the file in that."""
    file = model / model_name(agent) if model.is_dir() else model
    if (other := learner_of(model)) not in (agent, None):
        raise PlayprobeError(
            f"{model} holds a model of {other}, not of {agent}: name {other} as the agent, or give "
            "another run"
        )
    if not file.is_file():
        raise PlayprobeError(f"there is no model at {file}: give a folder that `train` printed")
    return file.absolute()


def learner_of(model: Path) -> str | None:
    names = {agent: model_name(agent) for agent in LEARNERS}
    return next(
        (a for a, name in names.items() if model.name == name or (model / name).is_file()), None
    )


def latest_model(state: GameState, agent: str) -> Path | None:
    files = state.folder.absolute().glob(f"{agent}-*/{model_name(agent)}")
    return max(files, key=lambda file: (file.stat().st_mtime_ns, file), default=None)
