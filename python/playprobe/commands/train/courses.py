"""What `train` does differently for each learner."""

from collections.abc import Mapping
from typing import Protocol

from playprobe import _core
from playprobe.agents.choice import AgentChoice
from playprobe.agents.learning import ppo_settings
from playprobe.commands.train.logbook import Logbook

BY_FUNCTION = ("success/", "random/", "steps/")  # How CA2's marks for one function begin.

_FEW_UPDATES = 100


class Course(Protocol):
    headline: tuple[str, ...]  # The marks of the final test that are also metrics.
    replays: bool  # It learns from stored play, which has to repeat.
    most_play_steps: int  # Of the closing play.

    def why_not_gpu(self, game: str, choice: AgentChoice) -> str | None: ...
    def needs_torch_on_gpu(self, choice: AgentChoice) -> bool: ...
    def news(self, progress: _core.TrainingProgress) -> str | None: ...
    def notices(self, progress: _core.TrainingProgress, logbook: Logbook) -> list[str]: ...


class Ppo:
    headline: tuple[str, ...] = ("mean_return", "mean_tasks", "wins_against_random")
    replays = False
    most_play_steps = 100_000

    def why_not_gpu(self, game: str, choice: AgentChoice) -> str | None:
        by_keys = game in _core.builtin_names() and game.endswith(":keys")
        if by_keys and _observed(choice) != "facts" and "network" not in choice.settings:
            return None
        return (
            "training on a GPU needs the game there too, so it is for a built-in game played by "
            "keys, seen as state or frames, with no network of your own"
        )

    def needs_torch_on_gpu(self, choice: AgentChoice) -> bool:
        return _observed(choice) == "frames"

    def news(self, progress: _core.TrainingProgress) -> str | None:
        if (score := progress.metrics.get("evaluation/mean_return")) is None:
            return None
        if (wins := progress.metrics.get("evaluation/wins_against_random")) is not None:
            return f"wins {wins:.0%} against random play; the first seat's return is {score:.4g}"
        tasks = progress.metrics.get("evaluation/mean_tasks")
        done = "" if tasks is None else f", {tasks:.2f} tasks"
        return f"return {score:.4g}{done} on unseen seeds"

    def notices(self, progress: _core.TrainingProgress, logbook: Logbook) -> list[str]:
        notices = []
        if not logbook.values("loss/policy"):
            notices.append(
                "Nothing was learned: the run ended before its first update, which takes "
                "`instances` times `rollout` steps (1,024 for most games). Train for longer, or "
                "lower those with --set."
            )
        elif not any([*logbook.values("episode/return"), *_returns(progress.result)]):
            notices.append(
                "No episode earned anything, so only curiosity was learned from. If the game "
                "should pay, check that it shows the fact `reward`."
            )
        if progress.stalled:
            notices.append(
                "Training stopped early, because evaluations showed no more progress. To use the "
                "whole budget, --set patience=0."
            )
        if cut := int(progress.result.get("unfinished_episodes", 0)):
            notices.append(f"Time cut {cut} of the final test's episodes short. Raise --budget.")
        return notices


class Ca2:
    headline: tuple[str, ...] = ("success_rate",)
    replays = True
    most_play_steps = 5_000

    def __init__(self) -> None:
        self._next_news = 1.0  # Seconds.

    def why_not_gpu(self, game: str, choice: AgentChoice) -> str | None:
        return None

    def needs_torch_on_gpu(self, choice: AgentChoice) -> bool:
        return True

    def news(self, progress: _core.TrainingProgress) -> str | None:
        metrics = progress.metrics
        if "loss/policy" not in metrics or progress.seconds < self._next_news:
            return None
        self._next_news = min(2 * progress.seconds, progress.seconds + 30)
        success = metrics.get("practice/success_rate")
        return (
            f"{metrics['data/demonstrations']:,.0f} demonstrations of "
            f"{metrics['data/functions']:.0f} functions, loss {metrics['loss/policy']:.2f}"
        ) + ("" if success is None else f", {success:.0%} reached in practice")

    def notices(self, progress: _core.TrainingProgress, logbook: Logbook) -> list[str]:
        notices = []
        if (updates := int(progress.result["updates"])) < _FEW_UPDATES:
            notices.append(f"The model had only {updates} updates. Train it for longer.")
        if not progress.result["hard_functions"]:
            notices.append(
                "Random play reaches every function met, so `success_rate` is over all of them."
            )
        return notices


COURSES: Mapping[str, type[Ppo] | type[Ca2]] = {"ppo": Ppo, "ca2": Ca2}


def _observed(choice: AgentChoice) -> str | None:
    stored = ppo_settings(choice.file) if choice.file and choice.file.exists() else {}
    return {**stored, **choice.settings}.get("observe")


def _returns(marks: Mapping[str, float]) -> list[float]:
    return [value for name, value in marks.items() if "return" in name]


def function_marks(marks: Mapping[str, float]) -> list[dict[str, str | float | None]]:
    """CA2's final test, function by function. The least reached come first."""
    names = [name.removeprefix("success/") for name in marks if name.startswith("success/")]
    return [
        {"function": name} | {kind[:-1]: marks.get(kind + name) for kind in BY_FUNCTION}
        for name in sorted(names, key=lambda name: marks[f"success/{name}"])
    ]
