"""Makes actions of the inputs that a project names."""

import json
import re
from collections.abc import Iterable, Mapping

from tree_sitter import Node

from playprobe.engines.projects.engine import Actions
from playprobe.engines.projects.sources import ancestors

# Past this many inputs, pairs would crowd out the single ones.
_MAX_PAIRED = 12
_ABOUT_KEYS = re.compile(rb"key|isdown|scancode|which|control|input|bind|pressed", re.IGNORECASE)
_HEAD_BYTES = 200


def actions_of(inputs: Mapping[str, str], *, held: bool) -> Actions:
    """`inputs` are by the action's name. In a game that asks which are `held`, each is also paired
    with left and right, since nobody can jump a gap without."""
    actions = {name: [inputs[name]] for name in sorted(inputs)}
    sideways = [_first_naming(actions, side) for side in ("left", "right")]
    others = [name for name in actions if not re.search("left|right", name, re.IGNORECASE)]
    if held and all(sideways) and len(others) <= _MAX_PAIRED:
        pairs = ((side, other) for side in sideways for other in others)
        actions |= {f"{side} + {other}": [inputs[side], inputs[other]] for side, other in pairs}
    return actions | {"wait": actions.get("wait", [])}


def _first_naming(names: Iterable[str], word: str) -> str:
    return min((name for name in names if word in name.lower()), key=len, default="")


def is_about_keys(node: Node, content: bytes) -> bool:
    """Whether the first line of anything around it speaks of input."""
    outer = [each for each in ancestors(node) if each.parent]
    heads = (content[each.start_byte : each.start_byte + _HEAD_BYTES] for each in outer)
    return any(_ABOUT_KEYS.search(head.partition(b"\n")[0]) for head in heads)


def as_entries(actions: Actions, form: str) -> str:
    """A line for each action, by a format with `name` and `inputs`."""

    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    return "\n".join(
        form.format(name=quoted(name), inputs=", ".join(map(quoted, inputs)))
        for name, inputs in actions.items()
    )
