"""Reads a story's folder. Whatever is amiss is an error that names the file, line and key."""

from collections.abc import Collection, Mapping
from pathlib import Path

from playprobe.errors import PlayprobeError, did_you_mean
from playprobe.files.yaml_file import Node, read_yaml
from playprobe.formats.scenario import SUFFIXES
from playprobe.options.story_folders import GAME_FILE
from playprobe.stories.story import Chapter, Character, Story, World

FORMAT = 1
MAX_FILES = 1000  # Of characters, and of chapters.
MAX_BEATS = 50  # Of a chapter.
MAX_TEXT = 20_000  # Characters of one value.
PLAYER = "player"

_KEYS = {
    GAME_FILE: ("format", "id", "title", "description", "characters", "chapters"),
    "world.yaml": ("setting", "tone", "rules"),
    "characters": ("id", "name", "role", "personality", "secret", "relationships", "markers"),
    "chapters": ("id", "title", "summary", "beats", "completion", "characters", "next"),
}
_HOMES = {
    key: f"in {home}" if "." in home else f"in a file under {home}/"
    for home, keys in reversed(_KEYS.items())
    for key in keys
}

_Keys = Mapping[str, Node]


def load_story(folder: Path) -> Story:
    root = read_yaml(folder / GAME_FILE, "a story")
    root.check_format(FORMAT)
    game = root.record(_KEYS[GAME_FILE], required=("id", "title", "chapters"), homes=_HOMES)
    cast = _ids(game["characters"])
    files = _files(folder / "characters")
    for name, node in cast.items():
        _require(
            name, node, files, f"`characters` lists `{name}`, which has no file in characters/"
        )
    characters = {name: _character(files[name], cast) for name in cast}
    return Story(
        id=game["id"].name(),
        title=_prose(game["title"], needed=True),
        description=_prose(game["description"]),
        world=_world(folder),
        characters=characters,
        chapters=_chapters(folder / "chapters", game["chapters"], cast),
    )


def _world(folder: Path) -> World:
    root = read_yaml(folder / "world.yaml", "a world")
    keys = root.record(_KEYS["world.yaml"], required=("setting",), homes=_HOMES)
    return World(_prose(keys["setting"], needed=True), _prose(keys["tone"]), _lines(keys["rules"]))


def _character(file: Path, cast: Collection[str]) -> Character:
    root = read_yaml(file, "a character")
    keys = root.record(_KEYS["characters"], required=("name", "personality"), homes=_HOMES)
    if keys["id"] and keys["id"].name() != file.stem:
        raise keys["id"].error(f"`id` must be `{file.stem}`, as the file is named")
    relationships = keys["relationships"].mapping()
    for other, node in relationships.items():
        problem = (
            f"`relationships` names `{other}`, who is not among the `characters` of {GAME_FILE}"
        )
        _require(other, node, [*cast, PLAYER], problem)
    return Character(
        name=_prose(keys["name"], needed=True),
        role=_prose(keys["role"]),
        personality=_prose(keys["personality"], needed=True),
        secret=_prose(keys["secret"]),
        relationships={other: _prose(node) for other, node in relationships.items()},
        markers=_lines(keys["markers"]),
    )


def _chapters(folder: Path, listed: Node, cast: Collection[str]) -> tuple[Chapter, ...]:
    """A chapter with no `next` key is followed by the next in the list; `next: null` ends."""
    order = _ids(listed)
    if not order:
        raise listed.error("`chapters` is empty: list the ids of the files in chapters/")
    written: dict[str, _Keys] = {}
    files: dict[str, Path] = {}
    for file in _files(folder).values():
        root = read_yaml(file, "a chapter")
        keys = root.record(_KEYS["chapters"], required=("id", "summary"), homes=_HOMES)
        name = keys["id"].name()
        if name in written:
            raise keys["id"].error(f"`id` is `{name}`, as it is in {files[name].name}: change one")
        written[name], files[name] = keys, file
    chapters = {}
    for name, node in order.items():
        _require(
            name, node, written, f"`chapters` lists `{name}`, the `id` of no file in chapters/"
        )
        chapters[name] = _chapter(written[name], cast)

    successors: dict[str, str | None] = dict(zip(order, [*list(order)[1:], None], strict=True))
    for name in order:
        if node := written[name]["next"]:
            problem = f"`next` is `{node.name()}`, which is not among the `chapters` of {GAME_FILE}"
            _require(node.name(), node, order, problem)
        if node.is_written:
            successors[name] = node.name() if node else None
    path = [next(iter(order))]
    while following := successors[path[-1]]:
        if following in path:
            loop = [*path[path.index(following) :], following]
            closing = next(filter(None, (written[name]["next"] for name in loop[-2::-1])))
            raise closing.error(
                f"`next` makes a loop of chapters ({' > '.join(loop)}), so the story could never "
                "end: give the last one `next: null`"
            )
        path.append(following)
    for name in order.keys() - path:
        raise order[name].error(
            f"`chapters` lists `{name}`, and no `next` leads there: play goes {' > '.join(path)}"
        )
    return tuple(chapters[name] for name in path)


def _chapter(keys: _Keys, cast: Collection[str]) -> Chapter:
    present = _ids(keys["characters"])
    for name, node in present.items():
        problem = f"`characters` lists `{name}`, who is not among those of {GAME_FILE}"
        _require(name, node, cast, problem)
    beats = _lines(keys["beats"])
    if len(beats) > MAX_BEATS:
        raise keys["beats"].error(f"`beats` has more than {MAX_BEATS}: split the chapter")
    return Chapter(
        id=keys["id"].name(),
        title=_prose(keys["title"]) or keys["id"].name(),
        summary=_prose(keys["summary"], needed=True),
        beats=tuple(dict.fromkeys(beats)),
        completion=_prose(keys["completion"]),
        characters=tuple(present if keys["characters"].is_written else cast),
    )


def _files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for file in sorted(folder.glob("[!.]*")):
        if file.suffix.lower() in SUFFIXES and files.setdefault(file.stem, file) != file:
            raise PlayprobeError(f"{file} and {files[file.stem].name} have one name: remove one")
    if len(files) > MAX_FILES:
        raise PlayprobeError(f"{folder} holds more than {MAX_FILES:,} files: split the story")
    return files


def _ids(node: Node) -> dict[str, Node]:
    ids: dict[str, Node] = {}
    for item in node.sequence():
        if ids.setdefault(item.name(), item) is not item:
            raise item.error(f"{node.key} lists `{item.name()}` twice")
    return ids


def _require(name: str, node: Node, known: Collection[str], problem: str) -> None:
    if name not in known:
        raise node.error(problem + did_you_mean(name.lower(), known, ". Did you mean `{}`?"))


def _prose(node: Node, *, needed: bool = False) -> str:
    """A list is taken as its items, one after another."""
    if node.is_list and (items := _lines(node)):
        text = " ".join(item if item[-1] in ".!?\"'" else f"{item}." for item in items)
    else:
        text = node.name() if needed else node.text() if node and not node.is_list else ""
    if len(text) > MAX_TEXT:
        raise node.error(f"{node.key} is over {MAX_TEXT:,} characters: shorten it")
    return " ".join(text.split())


def _lines(node: Node) -> tuple[str, ...]:
    """A text is taken as a list of one."""
    items = node.sequence() if node.is_list else [node]
    if any(item.is_list for item in items):
        raise node.error(f"{node.key} has a list in a list: make it a text, or a list of texts")
    return tuple(filter(None, map(_prose, items)))
