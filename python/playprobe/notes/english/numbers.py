"""Reads a clause that states a number, or says that one went up or down."""

import re
from dataclasses import dataclass, replace

from playprobe.notes.claim import Claim, Measure
from playprobe.notes.english import lexicon as lex
from playprobe.notes.english.phrases import (
    at_preposition,
    attribute,
    bare,
    leading_deed,
    members,
    named,
)
from playprobe.notes.english.predicates import split_predicate
from playprobe.notes.english.quantities import Quantity, factors_in, find_quantities, in_digits

_CHANGE_FIRST = lex.pattern(
    rf"(?:we(?: have|'ve)? )?(?:\w+ly )?({lex.CHANGED}|set|cut|dropped|double|triple) (.+)"
)
_CHANGE_LAST = lex.pattern(
    r"(.+?):? (?:(?:has|have|is|are|was|were|now|been|got|\w+ly) )*"
    rf"({lex.CHANGED}|set|(?:went|goes|gone) (?:up|down)|goes|went|up|down|cut)(?: \w+ly)?"
)
_CAUSED = lex.pattern(
    rf"(?!.* now )(?:(?:made|make) (.+?)|(?:{lex.CHANGED}) (.+?) to) ({'|'.join(lex.VERBS)})"
)
_UP = lex.pattern(rf"{lex.RAISED}|double|triple|(?:\w+ )?up")
_DOWN = lex.pattern(rf"{lex.LOWERED}|cut|dropped|(?:\w+ )?down")
_COMPARED = lex.pattern(
    r"\b(?:(?:\w+ly|much|far|a (?:bit|little|lot)) )?(?:(more expensive|pricier|costlier)"
    r"|(cheaper|less expensive)|(more|longer|higher|increased|double|triple|twice as (?:much|many"
    r"|long)|twice)|(less|fewer|lower|shorter|reduced|half as (?:much|many|long)|half))\b"
)
_EMPTY = lex.pattern(
    r"\b(?:you|(?:the |a )?players?|for|after|every|in|into|at|with|from|to|of|using|out|up|only"
    r"|just|exactly|now|an?|the|worth|total|maximum|max|each|apiece|before|than|again"
    r"|harder|softer|tougher|stronger|weaker|cheaper|pricier)\b|[(),:=]"
)
_PURPOSE = lex.pattern(r"\bto (\w+)(?: (?:up|down))?(.*)")
_OCCASION = lex.pattern(
    r"\b(?:when|once|if) (?:it is |they are )?(\w+)(?= *[,(]|$)"
    r"|\b(?:per|each|every|on|upon) (?:hit|attack|strike|swing|bite|use|craft|kill|death|chop"
    r"|harvest|sale|piece|item|meal|serving)\b"
)
_PLACE = lex.pattern(r"^ ?(?:on|in|at) an? \w+(?: \w+)? ?$")
_BY_HALF = lex.pattern(r" (?:by|to|in) half$")
_ROUGHLY = lex.pattern(r"\b(?:about|around|roughly|nearly|almost|approximately|than|over|least)\b")
_MAKING = lex.words("craft make build forge cook brew bake")


@dataclass
class _Frame:
    """What a clause says around its numbers."""

    subject: str
    verb: str = ""
    stem: str = ""
    # The attribute that the clause names, if it names one.
    noun: str = ""
    measure: Measure = ""
    unit: str = ""
    direction: int = 0
    plural: bool = False
    is_noun_phrase: bool = False
    # Words that have not been accounted for. Any that remain make the claim unsure.
    rest: str = ""

    def is_counted(self, claim: Claim) -> bool:
        return bool(claim.measure or self.noun) or lex.stem(self.verb) == "start"


def number_claims(clause: str, topic: str) -> list[Claim]:
    """Empty if the clause is about no number. `topic` is the subject of a clause without one."""
    digits = in_digits(clause)
    quantities, tail = find_quantities(digits)
    if not quantities:
        return _direction_claims(clause, topic)
    frame = _frame(quantities[0].before, topic)
    frame.rest = " ".join([frame.rest, *(each.before for each in quantities[1:]), tail])
    odds = any(each.is_odds for each in quantities)
    sure = all(each.role != "unclear" for each in quantities)
    if any(each.is_share and each.role != "relative" for each in quantities):
        sure &= _read_chance(frame, quantities, odds)
    elif frame.measure == "chance":
        sure &= all(each.value < 1 for each in quantities)  # 20 may be 20% or 1 in 20.
    sure &= _read_rest(frame)
    is_stock = frame.measure == "limit" or frame.stem in ("start", "begin")
    if is_stock and frame.subject.lower() in lex.PLAYERS and quantities[0].unit:
        frame.subject = quantities[0].unit

    news = [each for each in quantities if each.role == "new"]
    olds = [each for each in quantities if each.role == "old"]
    if not news:
        claim = _relative_claim(clause, frame, quantities[0])
        sure &= len(quantities) == 1 and (claim.by, claim.times) != (None, None)
        return _for_each_subject([claim], frame, sure and frame.is_counted(claim))
    claims = []
    for new in news:
        old = next((each for each in olds if _same_unit(each, new, len(news) == 1)), None)
        olds = [each for each in olds if each is not old]
        unit = new.unit or (old.unit if old else "")
        if new.high or (old and old.high):
            claims.append(_range_claim(clause, frame, unit, old, new))
            # "Reduced 24-26" may be a change, written with a dash.
            sure &= bool(old or not frame.direction or re.search(rf"\bto {new.value:g}-", digits))
        else:
            claims.append(_claim(clause, frame, unit, old.value if old else None, new.value))
    sure &= len({claim.object for claim in claims}) == len(claims)
    for step in (each for each in quantities if each.role == "relative"):  # "By 20%, to 12".
        change = _relative_claim(clause, frame, step)
        sure &= len(claims) == 1 and (change.by, change.times) != (None, None)
        claims[0] = replace(claims[0], by=change.by, times=change.times)
    for old in olds:  # "2 iron instead of 3 stone" does not say how much stone is left.
        claims.append(replace(_claim(clause, frame, old.unit, old.value, None), kind="changed"))
    return _for_each_subject(claims, frame, sure)


def _range_claim(
    clause: str, frame: _Frame, unit: str, old: Quantity | None, new: Quantity
) -> Claim:
    """Its direction is that of its middle."""
    ends = [(x.value, x.high or x.value) if x else None for x in (old, new)]
    claim = _claim(clause, frame, unit, *(sum(x) if x else None for x in ends))
    (low, high), (new_low, new_high) = (x or (None, None) for x in ends)
    return replace(claim, old=low, old_high=high, new=new_low, new_high=new_high)


def _relative_claim(clause: str, frame: _Frame, step: Quantity) -> Claim:
    """Reads "by 3", "2 more", "by 20%" and "3 times as much"."""
    is_torn = frame.direction * step.direction < 0
    frame.direction = frame.direction or step.direction
    if step.is_of_speed and step.is_share and frame.stem == "":
        frame.noun, frame.direction = "speed", 1 if "faster" in clause else -1
    if step.is_of_cost:
        frame.measure = "cost"
    claim = _claim(clause, frame, step.unit, None, None)
    # A chance that rose by 10% may have gained ten points, or a tenth of itself.
    if (
        step.role != "relative"
        or step.value <= 0
        or is_torn
        or (step.is_share and claim.measure == "chance")
    ):
        return claim
    if step.is_factor:
        direction = (step.value > 1) - (step.value < 1)
        fits = direction and claim.direction in (0, direction)
        return replace(claim, times=step.value, direction=direction) if fits else claim
    change = claim.direction * step.value
    if not change or (step.is_share and change <= -1):
        return claim
    return (
        replace(claim, times=round(1 + change, 9)) if step.is_share else replace(claim, by=change)
    )


def _direction_claims(clause: str, topic: str) -> list[Claim]:
    compared = _COMPARED.search(clause)
    frame = _frame(_BY_HALF.sub("", re.sub(r" cut(?= \w+ half$)", " reduced", clause)), topic)
    unit = ""
    if not frame.direction:
        if not compared or re.search(r"\b(?:no|any) (?:longer|more)\b", clause, re.IGNORECASE):
            return []
        frame = _frame(clause[: compared.start()], topic)
        frame.direction = 1 if compared[1] or compared[3] else -1
        if compared[1] or compared[2]:
            frame.measure = "cost"
        after = clause[compared.end() :]
        unit = at_preposition(after)[0]
        frame.rest += " " + after.replace(unit, "", 1)
        if compared[3] in ("longer", "twice as long") or compared[4] == "half as long":
            frame.measure = "time"
        if unit.lower() in ("often", "likely", "frequently", "quickly", "slowly", "easily"):
            return []
    sure = _read_rest(frame)
    claim = _claim(clause, frame, unit, None, None)
    if factors := factors_in(clause.replace(frame.subject, "", 1)):
        # "Reduced to half" and "reduced by half" agree, but "increased by half" is no half.
        sure &= len(factors) == 1 and (factors[0] > 1) == (claim.direction > 0)
        sure &= not _ROUGHLY.search(clause)
        claim = replace(claim, times=factors[0]) if sure else claim
    return _for_each_subject([claim], frame, sure and frame.is_counted(claim))


def _frame(head: str, topic: str) -> _Frame:
    head = re.sub(r"(?:^| )(?:(?<!up )to|->|=)(?: an?)? *$", "", head.rstrip(" (,")).strip(" :")
    if caused := _CAUSED.fullmatch(head):
        head = f"{caused[1] or caused[2]} now {caused[3]}"
    first, last = _CHANGE_FIRST.fullmatch(head), _CHANGE_LAST.fullmatch(head)
    said = split_predicate(head)
    if last and not (said.verb and last[2] in ("up", "down", "cut")):
        return _noun_frame(last[1], topic, last[2])
    if first and not re.search(r"\b(?:now|is|are)\b", head):
        return _noun_frame(first[2], topic, first[1])
    if re.fullmatch(lex.CHANGED, head, re.IGNORECASE):
        return _noun_frame("", topic, head)
    stem = lex.stem(said.verb)
    if stem in ("", "be") and said.rest.split()[:1] != ["worth"]:
        frame = _noun_frame(said.subject, topic, "")
        frame.rest += f" {said.rest}"
        return frame

    verb, subject = leading_deed(said.subject)
    owned = attribute(subject)
    if owned.name.startswith("recipe"):
        subject = owned.owner
    elif owned.name and said.verb.lower() in ("dropped", "drops", "fell", "falls", "rose", "rises"):
        return _noun_frame(subject, topic, "up" if said.verb.lower()[0] == "r" else "down")
    elif owned.name and stem in ("cap", "limit"):
        return _Frame(owned.owner or topic, measure="limit", unit=owned.name, rest=said.rest)
    frame = _Frame(bare(subject) or ("" if verb else topic), verb or lex.deed(said.verb), stem)
    frame.subject = frame.subject or verb
    frame.plural = not said.verb.endswith("s") and (not said.passive or " are " in head)
    frame.measure, frame.rest = lex.VERBS.get(stem, ""), said.rest
    preposition = "".join(said.rest.split()[:1])
    if stem in _MAKING and preposition in ("from", "with", "using", "of", "out"):
        frame.measure, frame.verb = "cost", lex.deed(said.verb)
    elif stem in lex.DEEDS and preposition == "into":
        frame.measure = "gain"
    elif stem == "be":
        frame.measure = "reward"
    elif said.passive and stem not in ("sell", "buy", "cap", "limit", "stack"):
        frame.measure = ""
    elif re.search(r"\bup to\b|\bmax(?:imum)?\b", said.rest) and frame.measure != "limit":
        frame.rest += " at most"
    if stem == "have" and (owned := attribute(re.sub(r" of *$", "", said.rest))).name:
        frame.noun, frame.measure, frame.rest = owned.name, owned.measure, owned.owner
        frame.verb = owned.verb
    return frame


def _noun_frame(phrase: str, topic: str, change: str) -> _Frame:
    found = attribute(phrase)
    direction = bool(_UP.fullmatch(change)) - bool(_DOWN.fullmatch(change))
    # Whoever's they are, more of these makes a thing stronger.
    if found.measure in ("damage", "health"):
        direction += change.lower().startswith("buff") - change.lower().startswith("nerf")
    frame = _Frame(
        found.owner or topic or found.verb, found.verb, "", found.name, found.measure, found.unit
    )
    frame.direction, frame.plural, frame.is_noun_phrase = direction, True, True
    if found.measure not in ("cost", "gain", "chance", "limit") and found.unit != found.name:
        frame.rest, frame.unit = found.unit, ""  # "The zombie's fire damage" is not all of it.
    return frame


def _read_chance(frame: _Frame, quantities: list[Quantity], odds: bool) -> bool:
    """A percentage is a chance only where the clause says so."""
    frame.rest, often = re.subn(r"\bof the time\b", "", frame.rest)
    units = {each.unit.lower().rpartition(" ")[2] for each in quantities}
    if not (odds or often or frame.measure == "chance" or units & {"chance", "probability"}):
        frame.measure = frame.measure if frame.noun else ""
        # A resistance is a percentage. An amount that is one is of something that goes unsaid.
        return frame.is_noun_phrase and not frame.measure and len(quantities) == 2
    frame.measure = "chance"
    plain = all(each.is_share for each in quantities)
    for quantity in quantities:
        plain &= quantity.unit.lower() in ("", "chance", "probability", "drop chance")
        quantity.unit = ""
    rest = frame.rest.strip()
    if outcome := re.search(r"\b(?:to|of) (\w+)(.*)", rest):
        frame.verb = frame.verb or lex.deed(outcome[1])
        rest = outcome[2]
    if not frame.unit and not lex.CONDITION.search(rest):
        frame.unit, preposition, _ = at_preposition(rest)
        rest = preposition and "elsewhere"
    frame.rest = rest
    return plain


def _read_rest(frame: _Frame) -> bool:
    """Accounts for the words around the numbers, and says whether that left none."""
    rest = " ".join(frame.rest.split())
    if occasion := _OCCASION.search(rest):
        if occasion[1] and not lex.is_participle(occasion[1]):
            return False
        frame.verb = frame.verb or occasion[1] or ""
        rest = rest.replace(occasion[0], "")
    nobody = not frame.subject or frame.subject.lower() in lex.PLAYERS | {"it"}
    purpose = _PURPOSE.search(rest)
    if purpose and purpose[1].lower() in lex.DEEDS:
        frame.verb, target = purpose[1], bare(purpose[2])
        if nobody and target:
            frame.subject, target = target, ""
        rest = f"{rest[: purpose.start()]} {target}"
    elif nobody and frame.stem in ("buy", "sell") and rest.endswith(" for"):
        frame.subject, rest = bare(rest.removesuffix(" for")), ""
    elif nobody and (source := re.search(r"\b(?:from|for|per|by) (.+)", rest)):
        verb, thing = leading_deed(source[1])
        frame.subject, frame.verb, rest = bare(thing), verb, rest[: source.start()]
    if frame.verb:  # "Burns after 30 ticks on a stove" only says where burning happens.
        rest = _PLACE.sub("", re.sub(r"^(?:after|for|in) (?=on|in|at)", "", rest))
    return not _EMPTY.sub("", rest).strip()


def _same_unit(old: Quantity, new: Quantity, alone: bool) -> bool:
    ours, theirs = ({lex.singular(word) for word in each.unit.split()} for each in (old, new))
    if ours and theirs:
        return ours <= theirs or theirs <= ours
    return alone or old.follows is new or new.follows is old


def _claim(clause: str, frame: _Frame, unit: str, old: float | None, new: float | None) -> Claim:
    measure = _measure(frame, unit)
    if not unit:
        unit = frame.unit or (frame.noun if measure in ("", "damage", "health") else "")
    step = 0 if old is None or new is None else (new > old) - (new < old)
    claim = Claim("number", clause, frame.subject, frame.verb, unit, measure or "", old, new)
    # "Cold resistance changed from 5 to 4" counts something, if nothing that has a name here.
    is_named = frame.is_noun_phrase and (step or (frame.direction and frame.subject))
    counted = measure or frame.noun or is_named or frame.stem in ("have", "start", "begin")
    counted = counted or lex.stem(frame.verb) == "start"
    if measure is None or not counted or step * frame.direction < 0:
        return replace(claim, kind="changed", direction=step or frame.direction)
    return replace(claim, direction=frame.direction or step)


def _measure(frame: _Frame, unit: str) -> Measure | None:
    """None where the verb and the unit do not fit, as in "takes 3 damage"."""
    last = lex.singular(unit.rpartition(" ")[2])
    measure = frame.measure
    if measure == "chance":
        return measure
    if last in lex.TIME_UNITS and measure != "limit":
        return "time" if measure in ("", "time", "cost") or last == "tick" else None
    if frame.noun:
        return measure
    if last in ("damage", "dmg"):
        deals = measure == "damage" or frame.stem in ("", "have", "attack")
        return "damage" if deals and " " not in unit else None
    if last in lex.HEALTH_UNITS and frame.stem in ("", "have", "spawn", "start"):
        return "health"
    if last in lex.SCORE_UNITS and " " not in unit and measure in ("gain", "reward"):
        return "reward"
    if measure == "reward" and unit:
        return None if frame.stem == "be" else "gain"
    if measure == "damage" and unit and last not in lex.HEALTH_UNITS:
        return None
    if frame.stem == "have" and last in lex.ATTRIBUTES:
        return lex.ATTRIBUTES[last]
    if frame.stem == "take" and measure == "cost" and not unit:
        return None
    return "limit" if frame.stem in ("have", "last") and last in ("slot", "use") else measure


def _for_each_subject(claims: list[Claim], frame: _Frame, sure: bool) -> list[Claim]:
    # "Flint and steel now costs" is one thing, and "zombies and spiders now deal" are two.
    subjects = members(frame.subject) if frame.plural else [frame.subject]
    sure &= subjects is not None and not lex.CONDITION.search(frame.subject)
    sure &= bool(frame.verb) or not at_preposition(frame.subject)[1]
    sure &= not re.search(r"\b(?:not|no|never|taken|received)\b", frame.subject, re.IGNORECASE)
    return [
        replace(claim, subject=name, kind=claim.kind if sure and name else "changed")
        for name in map(named, subjects or [frame.subject])
        for claim in claims
    ]
