"""Reads a clause that brings a thing into the game or takes one out."""

import re
from dataclasses import replace

from playprobe.notes.claim import Claim, Kind
from playprobe.notes.english import lexicon as lex
from playprobe.notes.english.numbers import number_claims
from playprobe.notes.english.phrases import attribute, bare, leading_deed, members, named
from playprobe.notes.english.predicates import split_predicate

_WE = r"(?:we(?: have|'ve)? )?(?:also )?"
_BEEN = r"(?:(?:has|have) been|was|were|is|are)"
_FORMS: list[tuple[Kind, re.Pattern[str]]] = [
    (
        "added",
        lex.pattern(rf"{_WE}(?:add(?:ed|s)?|introduc(?:e[ds]?|ing)|implement(?:ed)?):? (.+)"),
    ),
    ("added", lex.pattern(rf"(.+?) (?:{_BEEN} )?(?:added|introduced)((?: to .+)?)")),
    ("added", lex.pattern(r"there (?:is|are) now (an? .+)")),
    ("added", lex.pattern(r"((?:an? )?new (?!.*\b(?:now|no longer)\b).+)")),
    ("removed", lex.pattern(rf"{_WE}(?:remove[ds]?|deleted?|retired):? (.+)")),
    (
        "removed",
        lex.pattern(rf"(.+?) (?:{_BEEN} )?(?:now )?(?:removed|gone(?! from \d))((?: from .+)?)"),
    ),
    ("removed", lex.pattern(r"(.+?) (?:no longer exists?|(?:is|are) no longer in the game)")),
]
_END_OF_NAME = lex.pattern(
    r" ?[,:(] ?| - | (?=(?:which|that|who|where|with|for|to|from|in|on|at|when|so|as|because|made"
    r"|crafted|costing|dropped|sold|found|capable)\b)"
)
_LIST = re.compile(r"(?:[\w' -]+, )+[\w' -]+,? and [\w' -]+")
_RULE = lex.pattern(r"(?:'s?)? ?\b(?:recipe|cost|price|drops?|loot(?: table)?|ingredients)\b")
_PASSIVE_START = lex.pattern(r"(?:crafted|made|built|sold|bought|dropped|found|worth|capable)\b")
# "Recruits: Monk, who prays" is a heading and one of its kind.
_ONE_OF_MANY = re.compile(r"[\w ]+[^s]s: [A-Z]\w+(?:$|(?: \w+)?, (?:who|which|that) )")
# "Added 1 more rocket" counts a thing that was there. "Maps have been redrawn" is a clause.
_IS_NO_NAME = lex.pattern(r"^\d+ (?:more|extra)\b|\b(?:has|have) been\b|\b(?:is|are) not\b|->")
# "3 new swords" join swords that were there before.
_MORE_OF_A_KIND = lex.pattern(r"(?:(?:\d+|two|three|four|five|several|some) )?(?:new|more) (\w+s)")
_YIELDS = lex.pattern(r".+ now (?:drops|gives|yields|catches) ([a-z]+(?: [a-z]+)?)")
_MOST_NAME_WORDS = 6  # More are a description, and not a thing's name.


def presence_claims(clause: str, section_kind: Kind | None) -> list[Claim]:
    """`section_kind` is what a bare name means under the clause's heading."""
    if re.match(r"(?i)(?:an? )?new ", clause) and (said := split_predicate(clause)).rest:
        is_one = clause[0] in "Aa" and " now " not in clause and "added" not in clause
        if is_one and not _END_OF_NAME.search(said.subject):
            return _read("added", clause, clause.replace(said.subject, f"{said.subject} which", 1))
    for kind, form in _FORMS:
        if match := form.fullmatch(clause):
            return _read(kind, clause, "".join(match.groups()))
    name = _END_OF_NAME.split(clause)[0]
    is_sentence = re.search(rf"(?i)\b(?:now|no|is|are|can|has|have|will|{lex.CHANGED})\b|\d", name)
    has_verb = split_predicate(name).rest or leading_deed(clause)[0]
    is_sentence = is_sentence or re.search(r"(?i)\b(?:now|no longer)\b", clause)
    if section_kind and not is_sentence and not has_verb and len(name.split()) <= _MOST_NAME_WORDS:
        return _read(section_kind, clause, clause)
    return []


def about_new_thing(clause: str, subject: str) -> list[Claim]:
    """The numbers that the clause states for sure, or else the clause as a detail."""
    numbers = number_claims(clause, subject)
    if numbers and all(claim.kind == "number" and claim.new is not None for claim in numbers):
        return [replace(claim, of_new_thing=True) for claim in numbers]
    if found := _YIELDS.fullmatch(clause):
        return [
            Claim("detail", clause, subject, object=found[1], measure="gain", of_new_thing=True)
        ]
    return [Claim("detail", clause, subject, of_new_thing=True)]


def _read(kind: Kind, clause: str, phrase: str) -> list[Claim]:
    phrase = re.sub(r"(?i) (?:to|from) the game\b", "", phrase)
    if kind == "added" and (more := _MORE_OF_A_KIND.fullmatch(phrase)):
        return [Claim("detail", clause, named(more[1]), of_new_thing=True)]
    phrase = re.sub(r"(?i)\b(?:brand[- ])?new ", "", phrase)
    # In "a new enemy: the spider" the name comes second.
    label = re.match(r"(.+?)(?:[:,] | - | called | named | for )(.+)", phrase)
    if label and (lex.singular(bare(label[1])) in lex.CATEGORIES or _ONE_OF_MANY.match(phrase)):
        phrase = label[2]
    listed = _LIST.fullmatch(phrase) and not any(
        _END_OF_NAME.search(f" {part}") for part in phrase.split(", ")
    )
    head, rest = (phrase, "") if listed else [*_END_OF_NAME.split(phrase, maxsplit=1), ""][:2]

    if kind == "removed" and bare(head) == "need":
        return [Claim("changed", clause, bare(rest.removeprefix("for ")), measure="cost")]
    owned = attribute(head)
    is_property = bool(owned.name) and owned.name not in ("recipe", "recipes")
    target = re.match(r"(?:to|from|for|on) (.+)" if is_property else r"(?:to|from) (.+)", rest)
    if (
        target
        and not _IS_NO_NAME.search(head)
        and not (kind == "added" and target[1].partition(" ")[0] in lex.DEEDS)
    ):
        return _part_of(kind, clause, head, target[1], is_property)
    if (is_property and owned.owner) or "'s " in head:
        owner = owned.owner if is_property else head.partition("'s ")[0]
        return [Claim("changed", clause, named(owner), measure=owned.measure)]

    parts = members(head)
    if parts is None:
        if kind == "added":
            return [Claim("detail", clause, bare(head), of_new_thing=True)]
        return [Claim("changed", clause, bare(head))]
    if _IS_NO_NAME.search(head):
        return [Claim("changed", clause, bare(head))]
    names = [name for part in parts if (name := _name(part))]
    if kind == "removed":
        # A thing outlives its recipe, and "removed in caves" leaves it elsewhere.
        partly = "recipe" in head.lower() or re.match(r"(?:in|on|at|for|when)\b", rest)
        return [Claim("changed" if partly else kind, clause, name) for name in names]
    claims = [Claim(kind, clause, name) for name in names]
    return claims + _description(clause, names[-1], rest) if names and rest else claims


def _part_of(kind: Kind, clause: str, part: str, whole: str, is_property: bool) -> list[Claim]:
    """ "Added a cooldown to the sword" changes a sword that was there before."""
    whole = _END_OF_NAME.split(whole)[0]
    thing = re.sub(r"^[\d.]+ ?", "", bare(part))
    owner = named(re.sub(r"(?i)^\s*(?:the )?(?:of|for) ", "", _RULE.sub("", whole)))
    if (owned := attribute(whole)).name and owned.owner:
        owner = named(owned.owner)
    measure = attribute(part if is_property else whole).measure
    claims = [Claim("changed", clause, owner, object=thing, measure=measure)]
    if kind == "added" and thing and not is_property and not _RULE.search(whole):
        claims.append(Claim("detail", clause, thing, of_new_thing=True))
    return claims


def _name(phrase: str) -> str:
    tokens = named(phrase).split()
    if len(tokens) > 1 and lex.singular(tokens[-1]) in lex.CATEGORIES:
        tokens.pop()
    return " ".join(tokens)


def _description(clause: str, name: str, rest: str) -> list[Claim]:
    rest, *more = re.split(r", and (?=[\w ]+ for (?:it|them)$)", rest.rstrip(")"))
    rest = re.sub(r"^(?:which|that|who) ", "", rest)
    rest = re.sub(r"^with (?=\d)", "has ", re.sub(r"^costing |^for (?=\d+ \w+$)", "costs ", rest))
    claims = []
    for part in re.split(r",? and (?=(?:has|deals|costs|drops|gives|sells|restores) )", rest):
        verb = "is " if _PASSIVE_START.match(part) or part.startswith(("a ", "an ")) else ""
        text = f"{name} {verb}{part}"
        # "Now" marks the verb, which the name of a new thing could be taken for.
        read = about_new_thing(f"{name} now {verb}{part}", name)
        claims += [replace(claim, text=text) for claim in read]
    return claims + [Claim("added", clause, named(each.partition(" for ")[0])) for each in more]
