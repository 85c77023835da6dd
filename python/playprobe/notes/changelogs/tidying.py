"""Strips from a note what is about the project and not the game: links, credits, ticket numbers."""

import re

from playprobe.notes.changelogs.markup import without_markup

# Longer than any note, and short enough for every pattern here to be quick.
_MAX_LINE = 4000
_NUMBERED = r"(?:[\w.-]{1,40}/[\w.-]{1,40}|GH|PR)?#\d+"
_KEYED = r"(?-i:[A-Z]{2,10}-\d+)"  # BUG-41, but also AK-47, so it goes only where it is set apart.
_TICKET = rf"(?:{_NUMBERED}|{_KEYED})"
_REFERENCE = rf"(?:{_TICKET}|(?=[a-f]*\d)[0-9a-f]{{7,40}}|@[\w-]+)"
_NOISE = [
    re.compile(text, re.IGNORECASE)
    for text in (
        r" by @[\w\[\]-]+(?: in (?:https?://\S+|#\d+))?",
        r" ?\((?:(?:commit:|issues? |https?://)[^()]*)\)| - by \S+$",
        r":(?:issue|pr|user|gh):\S+",
        r"(?:\b(?:see|more|details):? )?<?\bhttps?://[^\s()<>]*[^\s()<>.,]>?",
        r" ?[(\[](?:(?:closes|fixes|fixed|see|refs?|issue|bug|lp|thanks(?: to)?|by)[:,]? )?"
        rf"(?:{_REFERENCE}[,;!]? ?)*[)\]]",
        r" ?\((?:thanks|thank you|reported by|contributed by)\b[^()]*\)",
        rf"^{_KEYED} ?[-\u2013\u2014] |^{_KEYED}: (?=(?:fix|add|remov|chang|updat)\w* )",
        rf"^(?:{_NUMBERED}|(?=[a-f]*\d)[0-9a-f]{{7,40}}\b) ?[-:\u2013\u2014]? ",
        rf",? (?:(?:closes|fixes|see|refs?):? {_TICKET}|{_NUMBERED})(?=[.:,]|$)",
        r"^\[x\] |^:\w+: |^[^\w\s\[(\"'$+\u201c\u2018-]+ ?",
    )
]
_BOILERPLATE = re.compile(
    r"full changelog|all notable changes|the format is based on|@\S+ made their first|-- .*<.*@"
    r"|(?:release )?date:|released(?: on|:)? .*\d{4}|signed-off-by:|co-authored-by:|\[[^\]]*\]:? *$"
    r"|\.\. |thanks?\b(?!.*\b(?:now|no longer|added|removed|fixed)\b)",
    re.IGNORECASE,
)


def tidy(text: str) -> str:
    """Empty if nothing about the game is left."""
    text = " ".join(without_markup(text[:_MAX_LINE]).split())
    if _BOILERPLATE.match(text):
        return ""
    for noise in _NOISE:
        text = noise.sub("", text).strip()
    text = re.sub(r" (?=[.,](?: |$))", "", " ".join(text.split()))
    return text if re.search(r"[^\W\d_]", text) else ""
