"""Reads project.godot, and finds the inputs that a project listens for."""

import re
from pathlib import Path

from playprobe.engines.projects.controls import actions_of
from playprobe.engines.projects.engine import Actions
from playprobe.engines.projects.sources import files_in, text_of

PROJECT_FILE = "project.godot"
_POLLS = re.compile(
    r"Input\.(is_(action|key|physical_key)_pressed|get_(axis|vector|action_strength))"
)
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)


def _settings(folder: Path) -> str:
    return text_of(folder / PROJECT_FILE) if (folder / PROJECT_FILE).is_file() else ""


def setting(folder: Path, name: str, default: int) -> int:
    found = re.search(rf"^{name}\s*=\s*(\d+)", _settings(folder), re.MULTILINE)
    return int(found[1]) if found else default


def game_code(folder: Path) -> str:
    """Without the editor's add-ons, which have keys of their own."""
    files = (
        f for f in files_in(folder, (".gd", ".tscn")) if "addons" not in f.relative_to(folder).parts
    )
    return _COMMENT.sub("", "\n".join(map(text_of, files)))


def found_actions(folder: Path, code: str) -> Actions:
    """The input map's own, and the built-in actions and the keys that the code names."""
    section = re.search(r"(?ms)^\[input\]$(.*?)(^\[\w+\]$|\Z)", _settings(folder))
    mapped = re.findall(
        r'^"?([^\s"=][^"=\n]*)"?=[\[{]', section[1] if section else "", re.MULTILINE
    )
    names = {name for name in mapped if not name.startswith("ui_")}
    names |= set(re.findall(r"""(?:action|axis|vector)\w*\([^()\n]*?["'](ui_\w+)["']""", code))
    for call in re.findall(r"get_(?:axis|vector)\([^()]*\)", code):
        names |= set(re.findall(r"\bui_\w+", call))
    keys = set(re.findall(r"\bKEY_(?!MASK_|CODE_|MODIFIER_|LOCATION_)[A-Z0-9_]+\b", code))
    keys -= set(re.findall(r"\b(?:const|var) +(KEY_\w+)", code))
    inputs = {name: name for name in names} | {f"key {key[4:].lower()}": key for key in keys}
    return actions_of(inputs, held=bool(_POLLS.search(code)))


def takes_clicks(code: str) -> bool:
    """Elsewhere than on buttons."""
    return bool(re.search(r"InputEventMouseButton|is_mouse_button_pressed|_mouse_position", code))
