"""Splits a note into sentences and clauses, in one spelling."""

import re
from itertools import pairwise

from playprobe.notes.english import lexicon as lex

_SPELLINGS = [
    (lex.pattern(old), new)
    for old, new in {
        r"[\u2018\u2019]": "'",
        r"[\"\u201c\u201d`*]": "",
        r"\s+": " ",
        r" ?(?:[\u2192\u21d2\u279c\u2794\u27f6\u27a1]\ufe0f?|-{1,2}>|={1,2}>|>>"
        r"|(?<=[\d%] )>(?= \d)) ?": " -> ",
        r"[\u2013\u2212](?=\d)": "-",
        r" ?[\u2013\u2014] ?": " - ",
        r"\bcan(?:'t| not)\b": "cannot",
        r" \((?:e\.g\.|i\.e\.|such as|like) [^()]*\)": "",
        r": (?=(?:it|they) (?:now|no longer|can)\b)": ". ",
        r"^crash ?fix: (?:when )?": "Fixed a crash when ",
        r"^remov(?:ed?) (?=an? (?:bug|glitch|exploit|crash)\b)": "Fixed ",
        r"\bwon't\b": "will not",
        r"n't\b": " not",
        r"\b(it|there)'s\b": r"\1 is",
        r"\b(you|they)'re\b": r"\1 are",
        r"\b(you|they|it)'ll\b": r"\1 will",
        r"(?<=\d)x (?=(?!more|as|the|damage|faster)[a-z])": " ",
    }.items()
]
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bapprox)(?<!\b[Mm]ax)[.!?]+ +")
_JOINT = re.compile(r",? (?:and|but|while|so) |, ")
_PREDICATE = lex.pattern(rf"\b(?:now|no longer|cannot|{lex.RAISED}|{lex.LOWERED})\b|->|\bto \d")
_OPENER = lex.pattern(
    rf"(?:now|no longer|can|cannot|added|removed|fixed|{lex.RAISED}|{lex.LOWERED})\b"
)
_GOES_ON = lex.pattern(
    rf"\d|(?:up|down|{lex.CHANGED}) from"
    r"|(?:it |they )?(?:was|were|used to|previously|instead|not)\b"
    r"|which|that|rather|from \d"
)


def respell(text: str) -> str:
    for old, new in _SPELLINGS:
        text = old.sub(new, text)
    return text.strip()


def sentences(text: str) -> list[str]:
    """Each keeps its full stop."""
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [part for start, end in pairwise(ends) if (part := text[start:end].strip())]


def clauses(sentence: str) -> list[str]:
    """Splits at "and" only where both sides say something, so that lists stay whole."""
    found, start = [], 0
    joints = list(_JOINT.finditer(sentence))
    for joint in joints:
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        if left.count("(") > left.count(")") or _GOES_ON.match(right):
            continue
        first, _, after = right.partition(" ")
        has_predicate = _PREDICATE.search(left)
        is_act = re.match(r"(?i)(?:add|remov|fix)ed\b", left)
        is_verb = lex.stem(first) in lex.VERBS and not lex.is_participle(first) and after
        if (has_predicate and (is_verb or _OPENER.match(right) or _PREDICATE.search(right))) or (
            is_act and (_OPENER.match(right) or re.match(r"(?:it|they) now\b", right))
        ):
            found.append(left)
            start = joint.end()
    return [*found, sentence[start:]]
