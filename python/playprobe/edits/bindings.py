"""Finds the names that a unit declares, from its tokens."""

from playprobe.edits.languages import PYTHON
from playprobe.edits.tree import Source, Unit

_ASSIGNS = ("=", ":=")
_DECLARES = frozenset(
    {"def", "class", "func", "function", "var", "let", "const", "local", "for", "as", "#define"}
    | {"signal", "enum", "struct"}
)
_DECLARATIONS = ("declaration", "variable_statement", "type_definition", "enum_specifier")


def declared_name(unit: Unit) -> str:
    """The key of an entry, or the variable that a statement sets. Empty if there is none."""
    source = unit.source
    texts, kinds = source.texts, source.kinds
    end = unit.groups[0].first if unit.groups else unit.last
    head = texts[unit.first : end]
    if unit.is_entry:
        if unit.kind.startswith(("table", "enum")):
            return ".".join(source.words_in(range(unit.first, end)))
        sign = next((at for at, text in enumerate(head) if text in (":", "=")), 0)
        keys = [t for t in range(unit.first, unit.first + sign) if texts[t] not in ".[]"]
        is_key = keys and all(kinds[token] != "sign" for token in keys)
        is_key = is_key or unit.kind.endswith("pair")
        return ".".join(texts[token].removeprefix('"') for token in keys) if is_key else ""
    if head[:1] == ["#define"]:
        return "".join(head[1:2])
    equals = next((at for at, text in enumerate(head) if text in _ASSIGNS), None)
    if equals is None and not unit.kind.endswith(_DECLARATIONS):
        return ""
    target = head[:equals]
    if source.language is PYTHON and (unit.blocks or "(" in target or "[" in target[:2]):
        return ""
    for at, text in enumerate(target):
        if at and text in (":", "[", "("):
            target = target[:at]
            break
    names = source.names_in(range(unit.first, unit.first + len(target)))
    return names[-1] if names else ""


def bound_names(unit: Unit) -> list[str]:
    """The names that exist because of this unit, apart from those inside its blocks."""
    source = unit.source
    texts = source.texts
    if unit.role == "import":
        if source.language is not PYTHON:
            return source.names_in(range(unit.first, unit.last))
        if unit.groups:
            return [name for each in unit.groups[0].units for name in bound_names(each)]
        parts = " ".join(texts[unit.first : unit.last]).rpartition("import ")[2].split(",")
        return [name for part in parts for name in part.rpartition(" as ")[2].split()[:1]]
    if unit.role in ("function", "class"):
        return [unit.name.rpartition(".")[2]] if unit.name else []
    if unit.is_entry:
        return [unit.name] if unit.kind.startswith("enum") else []
    name = declared_name(unit)
    return [name] if name else []


def is_binding(source: Source, token: int) -> bool:
    """Whether a name is given its meaning here, as against being read."""
    texts, unit = source.texts, source.owners[token]
    if texts[token - 1] in _DECLARES:
        return True
    if unit.role == "function" and token in unit.head:
        is_type = source.language.is_indented and texts[token - 1] in (":", "->", "[", "|")
        return not is_type and texts[token - 1] not in (".", "=")
    if texts[token] in bound_names(unit):
        return True
    # One of several targets, as in `for x, y in` and `x, y =`.
    head = texts[unit.first : unit.head.stop]
    end = next((at for at, text in enumerate(head) if text in ("=", "in")), 0)
    is_target = token < unit.first + end and "," in texts[token - 1 : token + 2]
    return is_target and not unit.is_entry and {"if", "[", "while"}.isdisjoint(head[:end])
