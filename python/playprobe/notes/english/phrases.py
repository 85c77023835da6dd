"""Takes noun phrases apart: articles, lists, a leading deed, and the attribute that is counted."""

import re
from typing import NamedTuple

from playprobe.notes.claim import Measure
from playprobe.notes.english import lexicon as lex

_FILLER = lex.ARTICLES | lex.words("all any every each some your its their also now both")
_PREPOSITION = lex.pattern(rf" ({'|'.join(sorted(lex.PREPOSITIONS - {'of', 'up', 'down'}))}) ")
_CONJUNCTION = lex.pattern(
    rf"[,:(]| - | (?:{'|'.join(sorted(lex.CONJUNCTIONS - {'and'}))}|instead|rather)\b"
)


def bare(phrase: str) -> str:
    """Without articles and punctuation."""
    kept = [word.strip(",:;.!?()[]'-") for word in phrase.split()]
    return " ".join(word for word in kept if word and word.lower() not in _FILLER)


def named(phrase: str) -> str:
    """The bare phrase, or nothing if it is too vague to test."""
    name = re.sub(r"'s?$", "", bare(phrase))
    return "" if lex.VAGUE.issuperset(name.lower().split()) else name


def first_clause(phrase: str) -> str:
    return _CONJUNCTION.split(phrase, maxsplit=1)[0]


def at_preposition(phrase: str) -> tuple[str, str, str]:
    """What stands before the first preposition, that word, and the phrase that it governs."""
    parts = [*_PREPOSITION.split(f" {first_clause(phrase)} "), "", ""]
    return bare(parts[0]), parts[1].lower(), bare(parts[2])


def leading_deed(phrase: str) -> tuple[str, str]:
    """Splits "Chopping lettuce" into the deed and the rest. "Fishing rod" has no deed."""
    first, _, rest = phrase.strip().partition(" ")
    if not first.lower().endswith("ing"):
        return "", phrase
    second = rest.partition(" ")[0].lower()
    if second in lex.ARTICLES or second in lex.PREPOSITIONS:
        is_deed = lex.is_verb(first) or len(first) > len("string")
    else:
        is_deed = lex.stem(first) in lex.DEEDS and lex.singular(second) not in lex.DEVICES
    if not is_deed:
        return "", phrase
    return first, rest.partition(" ")[2] if second in lex.PREPOSITIONS else rest


def members(phrase: str) -> list[str] | None:
    """The things in "A, B and C". None for "stone and iron swords", which may share a noun."""
    parts = [part.strip() for part in re.split(r",? (?:and|&) |, ", phrase) if bare(part)]
    if len(parts) > 1 and len(bare(parts[-1]).split()) > 1 and parts[-1].endswith("s"):
        lone = [part for part in parts[:-1] if " " not in part and not part.endswith("s")]
        if lone:
            return None
    return parts


class Attribute(NamedTuple):
    owner: str = ""
    name: str = ""
    measure: Measure = ""
    verb: str = ""
    # "Stone" in "the sword's stone cost".
    unit: str = ""


_OF = lex.pattern(
    r"(.+?) (?:of|for|from|by|on|(dealt|done|restored|healed|needed|required|dropped|given"
    r"|gained|produced|used) (?:by|for|to|from|per|in)|to(?= \w+ )) (.+)"
)
_AMOUNT_OF = lex.pattern(r"^(?:the )?(?:amount|number|quantity) of ")
_QUALIFIERS = lex.words("base default total max maximum inventory carry")
_PARTICIPLES: dict[str, Measure] = {
    **dict.fromkeys(("dealt", "done"), "damage"),
    **dict.fromkeys(("needed", "required", "used"), "cost"),
}


def attribute(phrase: str) -> Attribute:
    """Reads "zombie damage", "the zombie's damage" and "the damage dealt by zombies" alike."""
    phrase = phrase.strip(" :,(-")
    if match := _OF.fullmatch(_AMOUNT_OF.sub("", phrase)):
        what, participle, owner = bare(match[1]), (match[2] or "").lower(), match[3]
        verb, owner = leading_deed(owner)
        first, _, rest = owner.partition(" ")
        if not verb and rest and phrase.endswith(f" to {owner}"):
            if not lex.is_verb(first):
                return Attribute(bare(phrase))  # "Damage to zombies" is not theirs.
            verb, owner = first, rest
        if participle:
            measure = _PARTICIPLES.get(participle, "gain")
            return Attribute(bare(owner), what, measure, verb, what)
        inner = _last_attribute(what)
        if inner.name and not (inner.owner and phrase.endswith(f" on {match[3]}")):
            return inner._replace(owner=bare(owner), verb=verb or inner.verb, unit=inner.owner)
    if match := re.fullmatch(r"(.+?)(?:'s|(?<=s)'|:) (.+)", phrase):
        inner = _last_attribute(bare(match[2]))
        if inner.name:
            return inner._replace(owner=bare(match[1]), unit=inner.owner)
    verb, rest = leading_deed(phrase)
    found = _last_attribute(bare(rest))
    return found._replace(verb=found.verb or verb)


def _last_attribute(phrase: str) -> Attribute:
    tokens = phrase.split()
    last_two, last = " ".join(tokens[-2:]).lower(), "".join(tokens[-1:]).lower()
    measure: Measure | None
    if (measure := lex.COMPOUND_ATTRIBUTES.get(last_two)) is not None:
        name, tokens = last_two, tokens[:-2]
    elif (measure := lex.ATTRIBUTES.get(last, lex.ATTRIBUTES.get(lex.singular(last)))) is not None:
        name, tokens = last, tokens[:-1]
    elif len(tokens) > 1 and tokens[0].lower() in ("max", "maximum"):
        return Attribute(" ".join(tokens[1:]), "maximum", "limit")
    else:
        return Attribute(phrase)
    if name.startswith("max") and measure == "health" and not tokens:
        return Attribute("health", "maximum", "limit")
    while tokens and tokens[-1].lower() in _QUALIFIERS:
        tokens.pop()
    verb = "sell" if measure == "gain" and name.startswith(("sel", "sale", "resale")) else ""
    # In "coal burn time" the deed stands between the owner and the attribute.
    if tokens and measure in ("time", "cost", "chance") and lex.stem(tokens[-1]) in lex.DEEDS:
        inflected = tokens[-1].lower().endswith("ing")
        if inflected or (len(tokens) > 1 and measure != "cost") or tokens[-1] in ("craft", "buy"):
            verb = tokens.pop()
    return Attribute(" ".join(tokens), name, measure, verb)
