"""A run's measurements: as TensorBoard events, as JSON lines, and as a learning curve."""

import io
import json
import time
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.files.plotting import figure, label_steps
from playprobe.files.writing import write_whole
from playprobe.formats.report import SCHEMA
from playprobe.installation.source import pip_install

LOG_FILE = "progress.jsonl"
CURVE_FILE = "curve.png"

_PANELS = {
    "Return": {"episode/return": "in training", "evaluation/mean_return": "on unseen seeds"},
    "Tasks done": {"evaluation/mean_tasks": "on unseen seeds"},
    "Wins against random play": {"evaluation/wins_against_random": "share, on unseen seeds"},
    "Entropy of the policy": {"policy/entropy": "in training"},
    "Functions reached": {"practice/success_rate": "share, in practice"},
    "Demonstrated actions foreseen": {"policy/accuracy": "share, in training"},
}


class Logbook:
    def __init__(self, folder: Path) -> None:
        if not find_spec("tensorboard"):
            raise PlayprobeError(
                f"training logs need TensorBoard: run `{pip_install('tensorboard')}`"
            )
        self._folder = folder
        self._rows: list[dict[str, Any]] = []

    def values(self, metric: str) -> list[float]:
        return [row[metric] for row in self._rows if metric in row]

    def add(self, progress: _core.TrainingProgress) -> None:
        if not progress.metrics:
            return
        if not self._rows:
            self._take_over(progress.steps - progress.new_steps)
        row = {"schema": SCHEMA, "steps": progress.steps, "seconds": round(progress.seconds, 3)}
        self._rows.append(row | progress.metrics)
        with (self._folder / LOG_FILE).open("a") as file:
            print(json.dumps(self._rows[-1]), file=file)
        self._events.add_event(_event(progress))
        self._events.flush()

    def close(self, title: str) -> None:
        if self._rows:
            self._events.close()
            self._plot(title)

    @cached_property
    def _events(self) -> Any:
        from tensorboard.summary.writer.event_file_writer import EventFileWriter

        return EventFileWriter(str(self._folder))

    def _take_over(self, steps: int) -> None:
        """Keeps an earlier run's rows up to its checkpoint. A kill may have cut the last short."""
        path = self._folder / LOG_FILE
        if not path.exists():
            return
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, KeyError, TypeError):
                if (row := json.loads(line))["steps"] <= steps:
                    self._rows.append(row)
        write_whole(path, "".join(f"{json.dumps(row)}\n" for row in self._rows))

    def _plot(self, title: str) -> None:
        measured = {name for row in self._rows for name in row}
        panels = {label: lines for label, lines in _PANELS.items() if measured & lines.keys()}
        with figure(png := io.BytesIO(), title, 1, len(panels)) as [axes]:
            for plot, (label, lines) in zip(axes, panels.items(), strict=True):
                for name in sorted(measured & lines.keys()):
                    points = [(row["steps"], row[name]) for row in self._rows if name in row]
                    style = "C1o-" if name.startswith("evaluation") else "C0.-"
                    plot.plot(*zip(*points, strict=True), style, label=lines[name], markersize=3)
                plot.set_title(label)
                label_steps(plot, 0, self._rows[-1]["steps"])
                plot.legend()
        write_whole(self._folder / CURVE_FILE, png.getvalue())


def _event(progress: _core.TrainingProgress) -> Any:
    """With simple values, which every reader of these files takes for scalars."""
    from tensorboard.compat.proto.event_pb2 import Event

    values = [{"tag": name, "simple_value": value} for name, value in progress.metrics.items()]
    return Event(wall_time=time.time(), step=progress.steps, summary={"value": values})
