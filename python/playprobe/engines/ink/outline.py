"""Reads a compiled story's passages, endings and choices, and marks it so that play is traced.

In ink's compiled form a container is a list, whose last item holds its flags and the containers
that it names. Diverts count items, so a mark takes the place of an item, with that item inside it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from playprobe.engines.ink.sources import OPENING

TRAIL = "playprobe_trail"  # The variable to which each mark adds its number.
_DECLARATIONS = "global decl"
_COUNTS_VISITS = 1
_STARTS_WITH_TEXT, _HAS_OWN_TEXT = 2, 4  # Flags of a choice.

Container = list[Any]


class Mark(NamedTuple):
    passage: str
    text: str = ""
    ending: str = ""


@dataclass
class Outline:
    """A passage is a knot or a stitch, and an ending is one `-> END` or `-> DONE`."""

    passages: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    endings: dict[str, str] = field(default_factory=dict)  # The passage of each.
    links: set[tuple[str, str]] = field(default_factory=set)
    choices: list[str] = field(default_factory=list)  # Those whose words are fixed.
    variables: list[str] = field(default_factory=list)
    externals: set[str] = field(default_factory=set)  # That the story has no fallback for.
    marks: list[Mark] = field(default_factory=list)


def mark_up(story: dict[str, Any]) -> Outline:
    """Changes `story`, but not how it plays."""
    root, outline = story["root"], Outline()
    knots = _named(root)
    declared = (item for item, _, _ in _items(knots.pop(_DECLARATIONS, [None])))
    outline.variables = [item["VAR="] for item in declared if _has(item, "VAR=")]
    bodies = {OPENING: root}
    for knot, body in knots.items():
        bodies |= {knot: body} | {f"{knot}.{name}": own for name, own in _named(body).items()}
    contents = {name: list(_items(body, named=False)) for name, body in bodies.items()}
    everything = [item for items in contents.values() for item, _, _ in items]
    called = {item[key] for item in everything for key in ("f()", "x()") if _has(item, key)}
    externals = {item["x()"]: item.get("exArgs", 0) for item in everything if _has(item, "x()")}
    outline.externals = externals.keys() - knots.keys()
    entered = {_target(item, name, bodies) for name, own in contents.items() for item, _, _ in own}
    # Where there are threads, DONE also ends those. It is then an ending only if play ends there.
    final = ("end",) if "thread" in everything else ("end", "done")
    for name, items in contents.items():
        is_function = name in called or not (
            name in entered or any(_leads_on(each[0]) for each in items)
        )
        is_function &= name != OPENING and "." not in name and not _named(bodies[name])
        (outline.functions if is_function else outline.passages).append(name)
        if name != OPENING:
            last = bodies[name][-1] = bodies[name][-1] or {}
            last["#f"] = last.get("#f", 0) | _COUNTS_VISITS
        outline.choices += filter(None, (_words_of_choice(*each) for each in items))
        targets = (_target(item, name, bodies) for item, _, _ in items)
        outline.links |= {(name, target) for target in targets if target and target != name}
        _mark(name, items, final, outline)
    outline.choices = [*dict.fromkeys(outline.choices)]
    named = root[-1] = root[-1] or {}
    declarations = named.setdefault(_DECLARATIONS, ["ev", "/ev", "end", None])
    declarations[1:1] = ["^", {"VAR=": TRAIL}]
    for name in outline.externals:  # A fallback that gives 0.
        arguments = ({"temp=": f"argument{number}"} for number in range(externals[name]))
        named[name] = [*arguments, "ev", 0, "/ev", "~ret", None]
    return outline


def _mark(
    passage: str, items: list[tuple[Any, Container, int]], final: tuple[str, ...], outline: Outline
) -> None:
    count: Counter[str] = Counter()
    for item, holder, place in items:
        # The compiler closes the opening with a DONE of its own.
        if item == "end" or (item == "done" and passage != OPENING):
            count[item] += 1
            ending = f"{passage} -> {item.upper()}" + f" {count[item]}" * (count[item] > 1)
            outline.endings |= {ending: passage} if item in final else {}
            mark = Mark(passage, ending=ending)
        elif isinstance(item, str) and item.startswith("^") and item[1:].strip():
            mark = Mark(passage, text=item[1:].strip())
        else:
            continue
        longer = ["ev", {"VAR?": TRAIL}, f"^{len(outline.marks)} ", "+", "/ev"]
        holder[place] = [*longer, {"VAR=": TRAIL, "re": True}, item, None]
        outline.marks.append(mark)


def _has(item: Any, key: str) -> bool:
    return isinstance(item, dict) and key in item


def _named(container: Container) -> dict[str, Container]:
    return {name: own for name, own in (container[-1] or {}).items() if isinstance(own, list)}


def _items(container: Container, *, named: bool = True) -> Iterator[tuple[Any, Container, int]]:
    """Each that is no container, with where it lies."""
    for place, item in enumerate(container[:-1]):
        if isinstance(item, list):
            yield from _items(item)
        else:
            yield item, container, place
    for inner in _named(container).values() if named else ():
        yield from _items(inner)


def _leads_on(item: Any) -> bool:
    leaves = _has(item, "->") and not item["->"].startswith(".")
    return leaves or _has(item, "*") or item in ("end", "done", "->->")


def _target(item: Any, passage: str, passages: dict[str, Container]) -> str | None:
    path = next((item[key] for key in ("->", "->t->", "^->") if _has(item, key)), "")
    parts = [part for part in path.split(".") if part not in ("", "^")]
    names = [".".join(parts[:2]), *parts[:1]]
    if path.startswith("."):  # It can only lead to a stitch of the same knot.
        names = [f"{passage.partition('.')[0]}.{part}" for part in parts[:1]]
    return next((name for name in names if name in passages), None)


def _words_of_choice(item: Any, holder: Container, place: int) -> str | None:
    """What comes before the brackets is a container `s`, and what is in them the last string."""
    if not _has(item, "*"):
        return None
    flags, pieces = item.get("flg", 0), []
    if flags & _STARTS_WITH_TEXT:
        pieces += _named(holder).get("s", [None] * 3)[:-2]
    if flags & _HAS_OWN_TEXT:
        opened = max((at for at in range(place) if holder[at] == "ev"), default=place)
        strings = [at for at in range(opened, place) if holder[at] == "str"]
        start = strings[bool(flags & _STARTS_WITH_TEXT) :][:1]
        pieces += holder[start[0] + 1 : holder.index("/str", start[0])] if start else [None]
    if all(isinstance(piece, str) and piece.startswith("^") for piece in pieces):
        return " ".join("".join(piece[1:] for piece in pieces).split())
    return None
