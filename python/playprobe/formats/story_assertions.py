"""The assertions that a scenario can make about the shape of a story's turn."""

from collections.abc import Iterator, Mapping

from playprobe.files.yaml_file import Node
from playprobe.formats.scene import Scene

Wanted = bool | int | list[str]

_MAX_COUNT = 10**9
# What each one counts.
_SWITCHES = {"narrator_not_empty": "words", "beats_hit_any": "beats"}
_BOUNDS = {
    "narrator_word_count_min": "words",
    "narrator_word_count_max": "words",
    "characters_responded_min": "replies",
    "characters_responded_max": "replies",
    "beats_hit_count_min": "beats",
}
_INCLUDES = "characters_responded_includes"
TEXT_EXCLUDES, CAN_GO_ON = "text_excludes", "can_go_on"
ASSERTIONS = (*_SWITCHES, *_BOUNDS, _INCLUDES, TEXT_EXCLUDES, CAN_GO_ON)


def read_assertions(keys: Mapping[str, Node]) -> dict[str, Wanted]:
    wanted: dict[str, Wanted] = {
        name: keys[name].boolean() for name in (*_SWITCHES, CAN_GO_ON) if keys[name].is_written
    }
    bounds = {name: keys[name].integer(0, _MAX_COUNT) for name in _BOUNDS if keys[name].is_written}
    for name, least in bounds.items():
        if least > bounds.get(upper := name.replace("_min", "_max"), _MAX_COUNT):
            raise keys[name].error(f"`{name}` is above `{upper}`, so no turn could pass")
    if (node := keys[_INCLUDES]).is_written:
        if node.is_list and not node.sequence():
            raise node.error(f"`{_INCLUDES}` names nobody, so any turn would pass")
        wanted[_INCLUDES] = [item.name() for item in (node.sequence() if node.is_list else [node])]
    if (node := keys[TEXT_EXCLUDES]).is_written:
        texts = [item.text() for item in (node.sequence() if node.is_list else [node])]
        if not texts or not all(map(str.strip, texts)):
            raise node.error(f"`{TEXT_EXCLUDES}` needs the words that the turn must not have")
        wanted[TEXT_EXCLUDES] = texts
    return wanted | bounds


def unmet(assertions: Mapping[str, Wanted], scene: Scene) -> Iterator[str]:
    responded = [name for name, words in (scene.replies or {}).items() if words.strip()]
    counts = {
        "words": (words := len(scene.narration.split()), f"the narration has {words} words"),
        "replies": (len(responded), f"those who responded: {', '.join(responded) or 'nobody'}"),
        "beats": (beats := len(scene.beats or ()), f"the turn hit {beats} beats"),
    }
    for name, wanted in assertions.items():
        if name == CAN_GO_ON:  # That takes more play.
            continue
        if name == TEXT_EXCLUDES and isinstance(wanted, list):
            text = " ".join(scene.text.split())
            yield from (
                f"the text has {each!r}" for each in wanted if " ".join(each.split()) in text
            )
            continue
        count, seen = counts[(_SWITCHES | _BOUNDS).get(name, "replies")]
        if isinstance(wanted, list):
            holds = {each.casefold() for each in wanted} <= {each.casefold() for each in responded}
        elif name in _SWITCHES:
            holds = (count > 0) == wanted
        else:
            holds = count >= wanted if name.endswith("_min") else count <= wanted
        if not holds:
            shown = ", ".join(wanted) if isinstance(wanted, list) else str(wanted).lower()
            yield f"{name}: {shown} does not hold; {seen}"
