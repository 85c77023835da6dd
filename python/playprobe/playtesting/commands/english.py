"""What a player of English text games knows before any particular one."""

import re
from itertools import takewhile

from playprobe.stories.words import content_words

LOOK, HELP, EXAMINE = "look", "help", "examine"
DIRECTIONS = (
    *("north", "south", "east", "west", "up", "down", "in", "out"),
    *("northeast", "northwest", "southeast", "southwest"),
)
WITHOUT_NOUN = (LOOK, "inventory")
REPLIES = ("no", "yes")
TAKING = ("take", "get")
# The verbs that the genre's parsers come with. A game's own are learned from its text.
VERBS = (
    *("take", "examine", "open", "read", "use", "unlock", "light", "enter", "go", "climb", "push"),
    *("pull", "turn", "turn on", "search", "talk to", "wear", "drop", "give", "throw", "attack"),
    *("eat", "drink", "fill", "wave", "break", "close", "get"),
)
# These would end the game, or leave it asking for a file.
AVOIDED = re.compile(r"(?i)\b(q|quit|exit|save|suspe\w*|pause|resta\w*|resto\w*|resum\w*|load)\b")
_YES_OR_NO = re.compile(
    r"(?i)((^|[.!?,]\s+)(do|does|would|will|shall|are|is|can|want)\b[^.!?]*\?|\by(es)?/no?\W*"
    r"|yes or no\W*|answer the question\W*)\s*\Z",
    re.MULTILINE,
)
_AFTER_THE_END = re.compile(r"(?i)\b(restart|play again|start (over|again))\b")
_NOUN_PHRASE = re.compile(r"\b(the|an?|some)(?=((?: +[a-z]+){1,3}))")
_AFTER_NOUNS = re.compile(
    r"above|across|against|along|around|behind|below|beneath|beside|between|beyond|down|inside"
    r"|near|nearby|out|outside|toward|towards|under|up|within|without|\w{3,}(ed|ly)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[.!?][\"'])\s+|\n\s*\n|\n(?=[A-Z])")


def asks_yes_or_no(text: str) -> bool:
    return bool(_YES_OR_NO.search(text[-200:]))


def offers_restart(text: str) -> bool:
    return bool(_AFTER_THE_END.search(text[-200:]))


def sentences_of(text: str) -> list[str]:
    return [" ".join(each.split()) for each in _SENTENCE_END.split(text) if each.strip()]


def first_sentence(text: str) -> str:
    return "".join(sentences_of(text)[:1])


def things_in(text: str) -> list[tuple[str, ...]]:
    """The words of each noun phrase: "small brick building"."""
    things = []
    for article, rest in _NOUN_PHRASE.findall(" ".join(text.lower().split())):
        words = [*takewhile(content_words, rest.split())]
        # What follows "a" is singular, so a later word in -s is a verb: "a fire burns".
        ends = (
            at
            for at, word in enumerate(words[1:], 1)
            if _AFTER_NOUNS.fullmatch(word) or (article[0] == "a" and re.search("[^su]s$", word))
        )
        things.append(tuple(words[: next(ends, None)]))
    return [thing for thing in things if thing and thing[-1] not in DIRECTIONS]
