"""Recognises the heading of a release, and picks the releases between two versions."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

UNRELEASED = "Unreleased"

_VERSION = r"\d{1,9}(?:\.\d{1,9}){0,5}(?:[-+~.]?(?:alpha|beta|rc|pre|dev|post|[a-z])\.?\d*|-\d+)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"\b(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./-] ?\d\d?[./-] ?(?:19|20)\d\d"
    rf"|(?:\d\d?\w* {_MONTH}|{_MONTH} \d\d?\w*),? \d{{4}})\b",
    re.IGNORECASE,
)
_KEYWORD = r"(?:version|ver\.?|patch|update|release|hotfix|build|notes|changelog|alpha|beta|in|for)"
_RANGE = re.compile(rf"v?({_VERSION}) ?(?:->|\u2192|=>|\.\.\.?|to) ?v?({_VERSION})(?!\w)", re.I)
_DEBIAN = re.compile(r"[a-z0-9][a-z0-9.+-]* \((?:\d+:)?(\d[^ ()]*)\) [\w -]+;")
_AFTER = r"\]?(?= *$| *[-:(,|\u2013\u2014\"\u201c\[])"
_OPENING = re.compile(rf"\W*(?:{_KEYWORD}:? +)*[\[#]?v?\.?({_VERSION}){_AFTER}", re.IGNORECASE)
_TITLED = re.compile(
    rf"(?:\b(?:version|patch|update|release|hotfix|build):? v?|\bv|(?<![\w.])(?=\d+\.\d))"
    rf"({_VERSION})(?![\w%]|\.\d)",
    re.IGNORECASE,
)
_PENDING = re.compile(
    r"\W*(?:version:? )?(?:unreleased(?: changes)?|next(?: release| version)?|in development"
    r"|master|main|head)\W*",
    re.IGNORECASE,
)
_EARLY = re.compile(r"alpha|beta|rc|pre|dev|\d[ab]\d")  # It comes before its number's release.
_TYPED = re.compile(rf"(?:^|[-_ @]|(?<![a-z])v|(?<=[a-z])(?=\d+\.\d))({_VERSION})(?:[-_+].*)?$")
_LONGEST_HEADING, _MOST_TITLE_WORDS = 150, 6  # More letters, or words, make a sentence.


class Entry(NamedTuple):
    text: str
    section: str
    commit: str = ""


@dataclass
class Release:
    # Empty for the notes above the first version heading.
    name: str
    # The "a" of a heading "a -> b".
    previous: str = ""
    # The words before the number, less those such as "version": the "lua" of "Lua 5.1".
    owner: frozenset[str] = frozenset()
    entries: list[Entry] = field(default_factory=list)


def release_of(line: str, is_marked: bool) -> Release | None:
    """`is_marked` says that markup makes the line a heading, so that less else is asked of it."""
    if len(line) > _LONGEST_HEADING:
        return None
    if debian := _DEBIAN.match(line):
        return Release(debian[1])
    title = _DATE.sub("", line).strip()
    if _PENDING.fullmatch(title) and (is_marked or "unreleased" in title.lower()):
        return Release(UNRELEASED)
    span = _RANGE.search(title)
    if span and (is_marked or re.fullmatch(rf"(?i)(?:{_KEYWORD} |from )*", title[: span.start()])):
        return Release(span[2].lower(), span[1].lower(), _owner(title[: span.start()]))
    if match := _OPENING.match(title):
        is_bare_count = match[1].isdigit() and title.startswith(match[1])
        if is_marked or not is_bare_count:
            return Release(match[1].lower())
    if (match := _TITLED.search(title)) and not re.search(r"(?i)\bsince\b", title):
        # Unmarked, "My Game 1.2" is a heading and "Speed is now 1.2" is a note.
        words = (title[: match.start(1)] + title[match.end() :]).split()
        is_title = len(words) <= _MOST_TITLE_WORDS and all(
            not word[0].islower() or word == "v" for word in words
        )
        is_sure = match.start() != match.start(1) or match[1].count(".") > 1
        if is_marked or (is_title and is_sure):
            return Release(match[1].lower(), owner=_owner(title[: match.start()]))
    date = _DATE.search(line)
    return Release(date[0]) if date and not re.search(r"\w", title) else None


def is_of_other_thing(heading: Release, above: Release) -> bool:
    """Whether a subheading gives the version of a library or a tool, and starts no release."""
    is_sibling = _numbers(heading.name)[:1] == _numbers(above.name)[:1]
    return bool(heading.owner) and heading.owner.isdisjoint(above.owner) and not is_sibling


def _owner(words: str) -> frozenset[str]:
    return frozenset(re.findall(rf"\b(?!(?:{_KEYWORD}|from)\b)[^\W\d]+", words.lower()))


def pick(releases: list[Release], old: str, new: str) -> tuple[list[Release], str]:
    """The releases after `old` up to `new`, newest first, and a notice or nothing."""
    if old == new:
        return [], f"the old and the new version are both {old}, so no note lies between them"
    releases = _newest_first(releases)
    if not any(release.name for release in releases):
        return releases, ""
    names = [release.name for release in releases]
    first, last = _find(names, new), _find(names, old)
    if last is None and (at := _find([each.previous for each in releases], old)) is not None:
        last = at + 1
    ours, theirs = _numbers(_typed(old)), _numbers(_typed(new))
    if first is not None and last is not None:
        if first == last:
            return [], f"{old} and {new} are the same release, so no note lies between them"
        is_backwards = first > last
    else:
        is_backwards = bool(ours and theirs) and (first, last) != (None, None) and ours > theirs
    if is_backwards:
        return [], f"{old} is newer than {new}, so no note applies. Are --old and --new swapped?"
    if last is not None:
        newer = releases[first or 0 : last]
        if first is None and theirs:
            newer = [each for each in newer if _numbers(each.name)[: len(theirs)] <= theirs]
        return newer, ""
    if between := _between(releases[first or 0 :], _typed(old), theirs):
        # With no heading of its own, the new version's notes may not have been given a number yet.
        pending = [each for each in releases if first is None and each.name in ("", UNRELEASED)]
        return pending + between, ""
    if first is not None:
        return [release for release in releases if release.name == names[first]], ""
    newest = next((release for release in releases if release.entries), releases[0])
    taken = newest.name or "the one above the first version"
    return [newest], f"no heading names {old} or {new}, so the newest entry was taken: {taken}"


def _between(releases: list[Release], old: str, new: tuple[int, ...]) -> list[Release]:
    """By their numbers, where no heading names the old version."""
    start = _numbers(old)
    numbered = [(each, numbers) for each in releases if (numbers := _numbers(each.name))]
    # The folders "v1" and "v2" beside headings such as 1.4 count something else.
    if not start or not any(("." in each.name) == ("." in old) for each, _ in numbered):
        return []

    def is_later(name: str, numbers: tuple[int, ...]) -> bool:
        return (numbers, not _EARLY.search(name)) > (start, not _EARLY.search(old))

    later = [each for each, numbers in numbered if is_later(each.name, numbers)]
    return [each for each in later if not new or _numbers(each.name) <= new]


def _newest_first(releases: list[Release]) -> list[Release]:
    numbers = [number for release in releases if (number := _order(release.name))]
    rising = sum((a < b) - (a > b) for a, b in pairwise(numbers)) > 0
    ordered = releases[::-1] if rising else releases
    return sorted(ordered, key=lambda release: release.name not in ("", UNRELEASED))


def _order(name: str) -> tuple[int, ...]:
    if _DATE.fullmatch(name):
        return tuple(map(int, re.findall(r"\d+", name))) if name[:4].isdigit() else ()
    return _numbers(name)


def _typed(version: str) -> str:
    """The "1.4" in `git:v1.4`, `pip:game==1.4` and `builds/game-1.4/`, or nothing."""
    name = re.split(r"[/\\:=]", version.rstrip("/\\"))[-1].lower()
    if version.startswith("git:") and re.fullmatch(r"[0-9a-f]{7,}", name):
        return ""
    match = _TYPED.search(name[-100:])
    return name if _DATE.fullmatch(name) else match[1] if match else ""


def _numbers(name: str) -> tuple[int, ...]:
    """Without trailing zeros, so that 2.1 is 2.1.0."""
    match = re.match(r"\d{1,9}(?:\.\d{1,9})*", name)
    if not match or _DATE.fullmatch(name):
        return ()
    return tuple(map(int, re.sub(r"(?:\.0+)+$", "", match[0]).split(".")))


def _find(names: list[str], version: str) -> int | None:
    typed = _typed(version)
    if not typed:
        return None

    def suffix(name: str) -> str:
        return re.sub(r"^[\d.]+|\W", "", name)

    if typed in names:
        return names.index(typed)
    same = [at for at, name in enumerate(names) if _numbers(name) == (_numbers(typed) or None)]
    # A heading's "-1" is a packager's revision. Its "rc1" is another release.
    fitting = (
        at for at in same if suffix(names[at]) == suffix(typed) or suffix(names[at]).isdigit()
    )
    return next(fitting, None)
