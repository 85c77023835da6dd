"""The questions of `playprobe kg`: their grammar, and their answers as text."""

from argparse import SUPPRESS, ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import playprobe
from playprobe import _core
from playprobe.cli.adding import REPEATABLE, add
from playprobe.cli.terminal import count, say

if TYPE_CHECKING:
    from playprobe.commands.kg.job import Knowledge

_QUESTIONS = {
    "affects": ("what affects NAME", "name"),
    "impact": ("what a change to NAME would affect", "name"),
    "how": ("how to get NAME", "name"),
    "edges": ("the edges of NAME, with their evidence", "name"),
    "rules": ("the mined rules",),
    "diff": ("how two versions differ", "old", "new"),
    "add": ("state an edge by hand", "head", "relation", "tail"),
    "remove": ("reject an edge by hand", "head", "relation", "tail"),
    "learn": ("add stored episodes",),
    "export": ("write a .graphml or .csv file", "file"),
}
_MAX_WAYS = 3


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME")
    questions = parser.add_subparsers(dest="question", metavar="QUESTION")
    own = {}
    for name, (summary, *arguments) in _QUESTIONS.items():
        own[name] = questions.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        for argument in arguments:
            own[name].add_argument(argument, metavar=argument.upper())
        if name not in ("diff", "learn"):
            add(own[name], "--at V", "a version that has been played")
    add([own["affects"], own["impact"]], "--hops", "default: 3", type=int, default=SUPPRESS)
    add(own["add"], "--type", "default: interaction", default=SUPPRESS)
    add(own["learn"], "files FILE.episodes", None, nargs="+")
    add(own["learn"], "--extractor FILE", "repeatable", **REPEATABLE)
    every = [parser, *own.values()]
    add(every, "--state DIR", "default: .playprobe", default=SUPPRESS)
    add(every, "--config FILE", "instead of playprobe.toml", type=Path, default=SUPPRESS)


def with_game(words: list[str]) -> list[str]:
    """Where GAME is left to playprobe.toml, an empty word takes its place."""
    rest = words[1:]
    while rest and (option := rest[0].partition("="))[0] in ("--state", "--config"):
        rest = rest[1 if option[1] else 2 :]
    lacks_game = words[:1] == ["kg"] and (not rest or rest[0] in _QUESTIONS)
    return ["kg", "", *words[1:]] if lacks_game else words


def run(question: str | None, **options: Any) -> int:
    opening = {n: options.pop(n) for n in ("game", "state", "config", "extractor") if n in options}
    graph = playprobe.kg(**opening | {"game": opening["game"] or None})
    answer = getattr(graph, question)(**options) if question else None
    lines = list(_lines(question, answer, options)) if question else list(_summary(graph))
    for line in lines or ["Play has shown none so far."]:
        say(line)
    return 0


def _lines(question: str, answer: Any, asked: dict[str, Any]) -> Iterator[str]:
    match question:
        case "affects" | "impact":
            yield from (f"{i.kind:<9}{i.path}" for i in answer if i.kind != "event")
        case "how":
            for rule in answer[:_MAX_WAYS]:
                way = rule.witness
                yield str(rule)
                steps = count(len(way.actions), "step")
                yield f"  {steps} on seed {way.seed}: {', '.join(way.actions)}"
        case "edges":
            for edge in answer:
                holds = f" in {', '.join(edge.versions)}" * bool(edge.versions)
                yield f"{_arrow(edge)}  ({edge.status}{holds}; {edge.evidence})"
        case "rules":
            # Effects that come together have a rule each.
            alike = {
                (r.action, frozenset(r.changes.items()), str(r).partition(" if ")[2]): r
                for r in answer
            }
            yield from map(str, alike.values())
        case "diff":
            for was, now in answer.changed:
                yield f"~ `{now.action}`: {now.fact} {now.value:+g}, was {was.value:+g}"
            yield from (f"+ {_arrow(edge)}" for edge in answer.added)
            yield from (f"- {_arrow(edge)}" for edge in answer.removed)
        case "add" | "remove":
            yield f"{answer.status.capitalize()}: {_arrow(answer)}"
        case "learn":
            yield f"Learned from {count(answer, 'step')}."
        case "export":
            yield f"Wrote {count(answer, 'edge')} to {asked['file']}"


def _summary(graph: "Knowledge") -> Iterator[str]:
    for version in graph.versions():
        edges = [edge for edge in graph.edges(at=version) if edge.versions]
        yield f"{version}: {count(len(graph.rules(version)), 'rule')}, {count(len(edges), 'edge')}"
        types = Counter(edge.type for edge in edges)
        yield "  " + ", ".join(f"{number} {name}" for name, number in types.most_common())
    yield f"Kept in {graph.path}. Questions: {', '.join(_QUESTIONS)}"


def _arrow(edge: _core.Edge) -> str:
    return f"{edge.head.name} -{edge.relation}-> {edge.tail.name}"
