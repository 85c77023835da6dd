"""Plays one story through the protocol: `python -m playprobe.engines.ink.player STORY COMPILER`."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from bink.story import Story
from bink.value import InkList

from playprobe.engines.ink.outline import TRAIL, Mark, mark_up
from playprobe.engines.ink.sources import (
    CACHE_VARIABLE,
    OPENING,
    Line,
    compiled,
    line_with,
    lines_by_passage,
)
from playprobe.errors import PlayprobeError
from playprobe.formats.scene import DEAD_END

_NUMBERED = [f"choice {number}" for number in range(1, 101)]
_SEEDS = 1 << 24  # The runtime adds to its seed, in 32 bits.
_PLACE_IN_ERROR = re.compile(r"^RUNTIME (?:ERROR|WARNING): (?:\(.*?\): )?")
Message = dict[str, Any]


class Player:
    def __init__(self, file: Path, compiler: str) -> None:
        story = compiled(file, compiler, file.name, Path(os.environ[CACHE_VARIABLE]))
        self._file, self._outline = file, mark_up(story)
        self._lines = lines_by_passage(file)
        self._mark_lines = [
            line_with(mark.text, self._lines.get(mark.passage, [])) for mark in self._outline.marks
        ]
        self._listed = {*self._outline.choices}
        self._errors: list[str] = []
        self._choices: list[str] = []
        self._values: dict[str, tuple[object, object]] = {}  # As saved, and as a fact.
        self._visits: dict[str, int] = {}
        self._passage, self._saved = OPENING, ""
        self._story = Story(json.dumps(story))
        self._story.set_allow_external_function_fallbacks(True)
        self._story.set_error_handler(lambda text, bad: self._errors.extend([text] * bad))
        self._start = json.loads(self._story.save_state())

    def greeting(self) -> Message:
        actions = [*dict.fromkeys([*self._outline.choices, *_NUMBERED])]
        return {"playprobe": 1, "actions": actions, "snapshots": True}

    def answer(self, request: Message) -> Message:
        if request["do"] == "snapshot":
            return {"snapshot": f"{self._passage}\n{self._saved}"}
        self._errors.clear()
        try:
            if request["do"] == "restore":
                self._passage, _, saved = request["snapshot"].partition("\n")
                self._story.load_state(saved)
                return self._outcome()
            if request["do"] == "reset":
                self._passage, self._visits = OPENING, {}
                self._story.reset_state()
                seed = {"storySeed": request["seed"] % _SEEDS}
                self._story.load_state(json.dumps(self._start | seed))
            else:
                self._story.choose_choice_index(self._choices.index(request["actions"][0]))
            return self._go_on()
        except RuntimeError as error:
            return self._crash(str(error))

    def _go_on(self) -> Message:
        visits, began, text = self._visits, self._passage, ""
        while self._story.can_continue() and not self._errors:
            text += self._story.continue_maximally()
        ran = [*map(int, self._story.get_variable(TRAIL).split())]
        self._story.set_variable(TRAIL, "")
        outcome = self._outcome()
        marks, known = self._outline.marks, self._lines or self._outline.passages
        # A passage that says nothing has no mark, and shows only in its count.
        counted = [name for name, count in self._visits.items() if count != visits.get(name)]
        calls: dict[str, list[int]] = {began: []}
        calls |= {name: [] for name in sorted(counted) if name in known}
        for number in ran:
            passage = marks[number].passage
            calls[passage] = calls.pop(passage, []) + self._mark_lines[number]
            self._passage = passage if passage in self._outline.passages else self._passage
        outcome["calls"] = [self._call(name, name, lines) for name, lines in calls.items()]
        if self._errors:
            return self._crash(self._errors[0]) | {"calls": outcome["calls"]}
        if not self._choices:
            last = marks[ran[-1]] if ran else Mark(self._passage)
            ending = last.ending or f"{self._passage} -> DONE"
            outcome["calls"].append(self._call(self._passage, ending, []))
        menu = [f"* {' '.join(choice.split())}" for choice in self._story.choices]
        return outcome | {"text": "\n".join([text.strip(), *menu]).strip()}

    def _outcome(self) -> Message:
        self._saved = self._story.save_state()
        state = json.loads(self._saved)
        self._visits = state["visitCounts"]
        words = [" ".join(choice.split()) for choice in self._story.choices][: len(_NUMBERED)]
        self._choices = [
            each if each in self._listed and words.count(each) == 1 else numbered
            for each, numbered in zip(words, _NUMBERED, strict=False)
        ]
        facts = {
            name + "_" * (name in ("done", "truncated", "reward")): self._value(name, state)
            for name in self._outline.variables
        }
        return {"facts": facts | {"done": not words}, "legal": self._choices}

    def _value(self, name: str, state: Message) -> object:
        saved = state["variablesState"].get(name)  # Absent while it has its first value.
        if name not in self._values or self._values[name][0] != saved:
            try:
                value = self._story.get_variable(name)
            except TypeError:  # It holds a divert.
                value = saved["^->"] if saved else 0
            if isinstance(value, InkList):
                value = {item.partition(".")[2]: True for item, _ in value.items}
            self._values[name] = saved, value
        return self._values[name][1]

    def _header(self, passage: str) -> Line:
        line = self._lines.get(passage, [Line(self._file, 0, "")])[0]
        return line._replace(file=Path(os.path.normpath(line.file)))

    def _call(self, passage: str, name: str, lines: list[int]) -> list[object]:
        file, number, _ = self._header(passage)
        return [0, file.as_posix(), name, sorted({number, *lines} - {0})]

    def _crash(self, error: str) -> Message:
        file, number, _ = self._header(self._passage)
        message = _PLACE_IN_ERROR.sub("", error).strip()
        if "ran out of content" in message or "unexpectedly reached end of content" in message:
            message = f"{DEAD_END}the story has no choice left and no END"
        where = {"function": self._passage, "file": file.as_posix(), "line": number}
        return {"crash": {"message": message, "detail": error} | where}


def _serve(file: Path, compiler: str) -> None:
    def send(message: Message) -> None:
        print(json.dumps(message), flush=True)

    try:
        player = Player(file, compiler)
    except (PlayprobeError, RuntimeError, OSError) as error:
        return send({"error": str(error)})
    send(player.greeting())
    for line in sys.stdin:
        send(player.answer(json.loads(line)))
    return None


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.argv[2])
