"""Runs extractors over episodes, and counts each triple with its first evidence."""

from collections.abc import Iterable, Iterator, Sequence

from playprobe import _core
from playprobe.knowledge.extracting.extractor import (
    Extracted,
    Extractor,
    Facts,
    TextKind,
    Triple,
    changes,
    describe_change,
)

_Step = tuple[_core.Episode, int]


class _Tally:
    """What one extractor has found."""

    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor
        self.found: dict[Triple, Extracted] = {}
        self.texts: dict[tuple[TextKind, str], list[Triple]] = {}

    def read(self, source: TextKind, text: str, step: _Step | None) -> None:
        if source not in self.extractor.sources:
            return
        if (source, text) not in self.texts:
            self.texts[source, text] = self.extractor.from_text(source, text)
        self._count(self.texts[source, text], text, step)

    def read_change(self, before: Facts, after: Facts, step: _Step) -> None:
        if self.extractor.reads_changes and (triples := self.extractor.from_change(before, after)):
            self._count(triples, describe_change(before, after), step)

    def _count(self, triples: list[Triple], evidence: str, step: _Step | None) -> None:
        for triple in dict.fromkeys(triples):
            if triple not in self.found:
                seed = step[0].seed if step else 0
                actions = [step[0].action(at) for at in range(1, step[1] + 1)] if step else []
                name = self.extractor.name
                self.found[triple] = Extracted(triple, name, 0, evidence, seed, actions)
            self.found[triple].count += 1


def extract(
    extractors: Sequence[Extractor],
    episodes: Iterable[_core.Episode],
    tasks: Sequence[str] = (),
    lines: Sequence[str] = (),
) -> list[Extracted]:
    """By extractor, and then in the order of first sight. `lines` are from further play."""
    tallies = [_Tally(extractor) for extractor in extractors]
    for tally in tallies:
        for task in dict.fromkeys(tasks):
            tally.read("tasks", task, None)
    reads_facts = any("facts" in each.sources for each in extractors)
    needs_facts = reads_facts or any(each.reads_changes for each in extractors)
    for episode in episodes if tallies else ():
        before: Facts = {}
        for step in range(episode.length + 1):
            # The step that crashed left no facts to speak of.
            is_sound = not (episode.crash and step == episode.length)
            after = episode.facts(step) if needs_facts and is_sound else before
            texts = list(_texts(episode, step))
            if step and reads_facts:
                texts += [("facts", change) for change in changes(before, after)]
            for tally in tallies:
                for source, text in texts:
                    tally.read(source, text, (episode, step))
                if step and after != before:
                    tally.read_change(before, after, (episode, step))
            before = after
    for tally in tallies:
        for line in lines:
            if ("logs", line) not in tally.texts:
                tally.read("logs", line, None)
    return [extracted for tally in tallies for extracted in tally.found.values()]


def _texts(episode: _core.Episode, step: int) -> Iterator[tuple[TextKind, str]]:
    if step:
        yield "actions", episode.action(step)
    for line in map(str.strip, episode.text(step).splitlines()):
        if line:
            yield "logs", line
