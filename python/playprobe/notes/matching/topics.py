"""Whether a note owns up to a shift in balance, a broken save or a slowdown."""

from collections.abc import Sequence

from playprobe.edits.edit import Edit
from playprobe.notes.claim import Note
from playprobe.notes.english import lexicon as lex
from playprobe.notes.matching.stance import denies
from playprobe.notes.matching.statements import says_play_changed
from playprobe.notes.matching.terms import terms_of

# How a note admits to each kind of finding. One that boasts of speed admits to nothing.
TOPICS = {
    "balance": lex.pattern(r"\bwin[- ]?rates?\b|\bwins? (?:more|less|fewer)\b|\badvantage\b"),
    "save": lex.pattern(
        r"^(?=.*\bsave(?:s|d games?| ?(?:files?|games?|data))\b)"
        r".*\b(?:incompatible|not compatible|no longer (?:load|work|open)|can ?(?:no|')t be loaded"
        r"|(?:will|do) ?(?:no|')t (?:load|work|open)|won't (?:load|work|open)"
        r"|(?:are|be) (?:reset|lost|wiped))"
    ),
    "slowdown": lex.pattern(r"\b(?:slower|takes? (?:\w+ ){0,2}longer|more (?:memory|ram))\b"),
}
_MENDED = lex.pattern(r"\b(?:fix\w*|resolved?|no longer (?:slower|takes?|uses?))\b")


def owns_up_to(
    note: Note, kind: str, edits: Sequence[Edit], actions: Sequence[str], is_of_edit: bool
) -> bool:
    """`is_of_edit` says that the note was matched to one of the `edits` by its words.

    A tie is not enough for a save or a slowdown: it may be there for what the edit does to play.
    """
    is_tied = any(edit.id in note.ties for edit in edits)
    admits = bool(TOPICS[kind].search(note.text)) and not _MENDED.search(note.text)
    if kind == "save":
        return admits
    if kind == "balance":
        is_news = (admits and not denies(note.text)) or (is_of_edit and says_play_changed(note))
        return is_tied or is_news
    names = terms_of(*actions, *(edit.place for edit in edits))
    return admits and (is_tied or is_of_edit or bool(names & terms_of(note.text)))
