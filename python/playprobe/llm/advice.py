"""Runs the three roles over an update's notes, the most useful first, for as long as allowed."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from playprobe.llm.client import Client
from playprobe.llm.errors import LlmError, OutOfTime
from playprobe.llm.graph_tools import GraphTools
from playprobe.llm.names import index_of, words
from playprobe.llm.roles.impact import infer_impact
from playprobe.llm.roles.note_reader import read_note
from playprobe.llm.roles.writer import WrittenTest, write_test

_MAX_IMPACTS_PER_NOTE = 2


@dataclass
class Advice:
    """Proposals, none of which has been played. Numbers are indices into the notes."""

    elements: dict[int, list[str]] = field(default_factory=dict)
    tests: list[tuple[int, WrittenTest]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    affected: dict[str, list[str]] = field(default_factory=dict)  # By changed element.


def advise(
    client: Client,
    notes: Sequence[str],
    actions: Sequence[str],
    graph: GraphTools | None,
    *,
    seconds: float | None = None,
) -> Advice:
    """Never raises `LlmError`: failures are in `notices`. With no graph, only writes tests."""
    adviser, earlier = _Adviser(client, notes, actions, graph), client.deadline
    if seconds is not None:
        end = time.monotonic() + seconds
        client.deadline = end if earlier is None else min(end, earlier)
    try:
        adviser.run()
    finally:
        client.deadline = earlier
    return adviser.advice


class _Adviser:
    def __init__(
        self, client: Client, notes: Sequence[str], actions: Sequence[str], graph: GraphTools | None
    ) -> None:
        self.advice = Advice()
        self._client, self._actions, self._graph = client, actions, graph
        self._notes = {index: note for index, note in enumerate(notes) if words(note)}

    def run(self) -> None:
        notices, done, failures = self.advice.notices, 0, []
        for task in self._tasks():
            try:
                task()
                done += 1
            except OutOfTime:
                tested = len(dict(self.advice.tests))
                notices.append(
                    f"The time for the LLM ran out with tests for {tested} of {len(self._notes)} "
                    "notes: raise --budget, or use a faster model"
                )
                break
            except LlmError as error:
                failures.append(error)
                if self._client.stopped:
                    break
        if failures and (self._client.stopped or not done):
            notices.append(f"The run went on without the LLM: {failures[-1]}")
        elif failures:
            notices.append(
                f"{len(failures)} of {done + len(failures)} tasks for the LLM failed, "
                f"the last because {failures[-1]}"
            )

    def _tasks(self) -> Iterator[Callable[[], None]]:
        """Lazy, since each stage builds on what the earlier ones found."""
        graph = self._graph
        if graph is None:
            yield from (partial(self._write, index) for index in self._notes)
            return
        # Matching words already serves a note that names an element. The others need the model.
        names = index_of(graph.elements())
        for index in sorted(self._notes, key=lambda i: bool(names.named_in(self._notes[i]))):
            yield partial(self._read, index, graph)
            if self.advice.elements.get(index) or names.named_in(self._notes[index]):
                yield partial(self._write, index)
        for index, elements in self.advice.elements.items():
            for element in elements[:_MAX_IMPACTS_PER_NOTE]:
                if element not in self.advice.affected:
                    yield partial(self._infer, element, graph)
            if self._further(index):
                yield partial(self._write, index)

    def _further(self, index: int) -> list[str]:
        """What the note's elements affect, apart from each other."""
        own = self.advice.elements.get(index, [])
        affected = (name for element in own for name in self.advice.affected.get(element, []))
        return [name for name in dict.fromkeys(affected) if name not in own]

    def _read(self, index: int, graph: GraphTools) -> None:
        self.advice.elements[index] = read_note(self._client, self._notes[index], graph).elements

    def _infer(self, element: str, graph: GraphTools) -> None:
        self.advice.affected[element] = infer_impact(self._client, element, graph)

    def _write(self, index: int) -> None:
        related = [*self.advice.elements.get(index, []), *self._further(index)]
        test = write_test(self._client, self._notes[index], related, self._actions, self._graph)
        if not any((i, old.steps) == (index, test.steps) for i, old in self.advice.tests):
            self.advice.tests.append((index, test))
