"""Reads typed text into releases, each with its notes and the headings that they stand under."""

import re
from dataclasses import dataclass, field

from playprobe.notes.changelogs.releases import Entry, Release, is_of_other_thing, release_of
from playprobe.notes.english import lexicon as lex
from playprobe.notes.english.clauses import sentences
from playprobe.notes.english.sections import mood_of

_BULLET = re.compile(
    r"(?:[-*+o>\u2013\u2014]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+|[-*](?=[^\W\d])(?!.*\*$)"
    r"|[\u2022\u00b7\u25aa\u25ab\u25cf\u25cb\u25e6\u25a0\u2023\u2043\u25ba\u25b8\uf0b7]\s*"
)
_RULE = re.compile(r"([-=~^*_#+\u2500\u2550])\1{2,}")
_FRAMED = re.compile(r"(#{1,6}) +(.*)|[=*~-]{2,} ?([^=*~]{1,100}?) ?[=*~-]{2,}:?|\[([^\[\]]+)\]")
_BANNER = re.compile(r"([=*~-]{3,}) .{1,100}? \1 ")  # With a date or the like after its frame.
_COMMIT = re.compile(r"(?:[0-9a-f]{7,40} )?[a-z]+(?:\([^()]*\))?!?: ")
_NEWS = lex.pattern(
    rf"\b(?:now|no longer|is|are|can)\b|->|\u2192|^(?:{lex.CHANGED}|added|removed) "
)
_REFERS_BACK = lex.pattern(r"(?:it|its|they|their|this|these|previously|before|was|up|down|now)\b")
# An introduction sums up the release, or speaks to its readers.
_INTRODUCES = lex.pattern(
    r"(?:this|today's|the latest) (?:\w+ )?(?:release|update|patch|version|hotfix|build) "
    r"(?:is|has|brings|includes|contains|focuses|marks)\b|the (?:main )?focus of this"
    r"|(?:hello|hi|hey|greetings|welcome|thanks?|enjoy|please|read on|here (?:is|are))\b"
    r"|we(?:'re| are) (?:\w+ )?(?:happy|glad|pleased|proud|excited|back)|we hope"
)
_TELLS = lex.pattern(
    r"\b(?:now|no|not|longer|instead|more|less|fewer|same|unchanged|add(?:s|ed|ing)?|remov\w+"
    r"|fix(?:ed|ing|es (?:an?|the))|introduc\w+|ma[kd]es?|halves|doubles"
    rf"|(?!update\b|changes?\b)(?:{lex.CHANGED})s?)\b|(?<![\w.])\d+(?![\w.]*\d)|->|\u2192"
    r"|\b(?:new|\w{3,}er)\b"
)
_UNFINISHED = lex.ARTICLES | lex.PREPOSITIONS | lex.CONJUNCTIONS | lex.words("now instead longer")
_TYPED_LEVEL = 7  # Below every marked heading.
_MAX_DEPTH = 8
_NAME_WORDS = 5  # More make a note, and not the name of a group of notes.
_WRAPPED = 60  # Letters. A longer line was probably broken at the margin.


@dataclass
class _Item:
    indent: int
    is_bullet: bool
    lines: list[str]
    parents: list["_Item"]
    has_children: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def is_label(self) -> bool:
        """Whether it only names what its children are about."""
        text = self.lines[0]
        is_name = _may_be_name(text) and not text.endswith(".")
        return self.has_children and len(self.lines) == 1 and (is_name or text.endswith(":"))


@dataclass
class _Outline:
    releases: list[Release] = field(default_factory=lambda: [Release("")])
    headings: list[tuple[int, str]] = field(default_factory=list)
    items: list[_Item] = field(default_factory=list)
    has_top_bullets: bool = False
    has_list: bool = False  # The last release has.
    release_level: int = _TYPED_LEVEL  # Of the last release's heading.
    rules: list[str] = field(default_factory=list)  # What headings are underlined with, by level.

    def start_release(self, release: Release, level: int) -> None:
        self.flush()
        self.headings, self.has_list, self.release_level = [], False, level
        self.releases.append(release)

    def start_section(self, level: int, title: str) -> None:
        self.flush()
        self.headings = [each for each in self.headings if each[0] < level]
        self.headings.append((level, title.strip(" :*_")[:100]))

    def add(self, indent: int, text: str, is_bullet: bool) -> None:
        last = self.items[-1:]
        above = [*last[0].parents, *last] if last else []
        parents = [each for each in above if each.indent < indent and each.is_bullet][:_MAX_DEPTH]
        if parents:
            parents[-1].has_children = True
        self.items.append(_Item(indent, is_bullet, [text], parents))
        if is_bullet and len(self.releases) == 1 and not release_of(text, False):
            self.has_top_bullets = True

    def level_of_rule(self, rule: str) -> int:
        if rule[0] not in self.rules:
            self.rules.append(rule[0])
        return min(self.rules.index(rule[0]) + 1, _TYPED_LEVEL)

    def flush(self) -> None:
        section = " / ".join(title for _, title in self.headings)
        for item in self.items:
            if item.is_bullet:
                self._drop_introduction()
            if item.is_label:
                continue
            labels = "".join(f"{_label(parent)}: " for parent in item.parents if parent.is_label)
            texts = [item.text] if item.is_bullet else _prose_notes(item.text)
            self.releases[-1].entries += [Entry(labels + text, section) for text in texts]
        self.items = []

    def _drop_introduction(self) -> None:
        """To drop a note would let a false one pass, so what goes must tell of no change."""
        if self.has_list:
            return
        self.has_list, release = True, self.releases[-1]
        release.entries = [
            each
            for each in release.entries
            if not _INTRODUCES.match(each.text) or _TELLS.search(each.text)
        ]


def read_outline(text: str) -> list[Release]:
    outline = _Outline()
    lines = [line.expandtabs(4).rstrip() for line in text.splitlines()]
    follows_item = False
    for index, line in enumerate(lines):
        content = line.lstrip()
        indent = len(line) - len(content)
        below = [each.strip() for each in lines[index + 1 : index + 3]] + ["", ""]
        was_item, follows_item = follows_item, False
        if not content or _RULE.fullmatch(content) or content.startswith(("Date: ", "-- ")):
            continue
        bullet = None if _FRAMED.fullmatch(content) else _BULLET.match(content)
        if (
            bullet
            and not indent
            and (release := _listed_release(content[bullet.end() :], lines[index + 1 : index + 2]))
        ):
            outline.start_release(release, _TYPED_LEVEL)
            continue
        if bullet and not _is_underlined(content, below):
            outline.add(indent, content[bullet.end() :], True)
        elif was_item and _continues(outline.items[-1], indent, content, below):
            outline.items[-1].lines.append(content)
        elif _take_heading(outline, content, below, stands_apart=not was_item):
            continue
        else:
            outline.add(indent, content, False)
        follows_item = True
    outline.flush()
    # Prose above the first release introduces the file, but a list there is news.
    is_preamble = len(outline.releases) > 1 and not outline.has_top_bullets
    return outline.releases[1:] if is_preamble else outline.releases


def _listed_release(text: str, next_lines: list[str]) -> Release | None:
    """A bullet that only names a version, with its notes in a list under it."""
    has_list = any(each[:1] == " " and _BULLET.match(each.lstrip()) for each in next_lines)
    is_name = (
        has_list and not _NEWS.search(text) and bool(re.match(r"(?i)(?:v|version )?\d+\.\d", text))
    )
    return release_of(text, False) if is_name else None


def _is_underlined(content: str, below: list[str]) -> bool:
    # A rule between releases is much longer than the last line above it, or opens the next.
    is_rule = _RULE.fullmatch(below[0]) and not below[1].startswith("Version: ")
    return bool(is_rule) and abs(len(below[0]) - len(content)) <= 4 and not content.endswith(".")


def _is_ruled(content: str, below: list[str]) -> bool:
    """Whether it names a release, over a rule of any length."""
    is_sentence = content.endswith(".") or _NEWS.search(content) or below[1].startswith("Version: ")
    return bool(_RULE.fullmatch(below[0]) and not is_sentence and release_of(content, True))


def _take_heading(outline: _Outline, content: str, below: list[str], stands_apart: bool) -> bool:
    framed = _FRAMED.fullmatch(content)
    title = (framed[2] or framed[3] or framed[4] or "") if framed else content
    is_underlined = _is_underlined(content, below) or (stands_apart and _is_ruled(content, below))
    is_marked = bool(framed or _BANNER.match(content)) or is_underlined
    level = len(framed[1]) if framed and framed[1] else _TYPED_LEVEL
    rank = outline.level_of_rule(below[0]) if is_underlined and not framed else level
    release, above = release_of(title, is_marked), outline.releases[-1]
    is_nested = outline.release_level < rank < _TYPED_LEVEL
    if (
        release
        and release.name != above.name
        and not (is_nested and is_of_other_thing(release, above))
    ):
        outline.start_release(release, rank)
        # "1.2: Zombies now deal 3 damage" is a release and its only note.
        rest = re.split(r": | - ", title, maxsplit=1)[1:]
        if rest and not is_marked and (_NEWS.search(rest[0]) or rest[0].endswith(".")):
            outline.add(0, rest[0], False)
        elif mood_of(title) == "fixed" and title.lower().startswith("fix"):
            outline.start_section(_TYPED_LEVEL, title)
        return True
    is_name = _may_be_name(title) and not _COMMIT.match(title)
    opens_list = _BULLET.match(below[0] or below[1]) and not title.endswith((".", "!"))
    is_known = mood_of(title) and not title.endswith(".") and (below[0] or below[1])
    if is_marked or release or title.endswith(":") or (is_name and (opens_list or is_known)):
        outline.start_section(level, title)
        return True
    return False


def _continues(item: _Item, indent: int, content: str, below: list[str]) -> bool:
    """Whether a line is the rest of the one above, and not a note of its own."""
    last = item.lines[-1]
    if _FRAMED.fullmatch(content) or _is_underlined(content, below) or _COMMIT.match(content):
        return False
    if item.is_bullet and indent > item.indent:
        return not (content.endswith(":") and mood_of(content))
    if last.endswith((".", "!", "?")):
        return bool(_REFERS_BACK.match(content))
    if last.endswith(",") or last.rpartition(" ")[2] in _UNFINISHED:
        return True
    is_wrapped = item.lines[0][:1].isupper() or len(last) > _WRAPPED
    starts_small = content[0].islower() or content[0].isdigit() or content[0] == "("
    return is_wrapped and starts_small and not release_of(content, False)


def _label(item: _Item) -> str:
    return item.lines[0][:100].strip(" :*_")


def _prose_notes(paragraph: str) -> list[str]:
    notes: list[list[str]] = []
    for sentence in sentences(paragraph):
        if notes and _REFERS_BACK.match(sentence):
            notes[-1].append(sentence)
        else:
            notes.append([sentence])
    return [" ".join(note) for note in notes]


def _may_be_name(text: str) -> bool:
    return len(text.split()) <= _NAME_WORDS and not _NEWS.search(text)
