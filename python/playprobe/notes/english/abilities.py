"""Reads a clause that says what can now be done, or no longer."""

import re
from dataclasses import replace

from playprobe.notes.claim import Claim, Kind, Measure
from playprobe.notes.english import lexicon as lex
from playprobe.notes.english.phrases import at_preposition, bare, leading_deed, members, named

_CANNOT = lex.pattern(
    r"(?:^| )(?:(?:is|are) (?:no longer|(?:now )?not) (?:able|possible|allowed) to"
    r"|(?:is|are) (?:now )?(?:unable|impossible) to|(?:now )?cannot(?: now)?"
    r"|(?:can |will |is |are )?no longer(?: can)?|(?:now )?(?:do|does|will) not"
    r"|(?:is|are) not(?= \w+ing .*any ?(?:more|longer)$)) "
)
_CAN = lex.pattern(
    r"(?:^| )(?:can now|now can|may now|(?:is|are|will) now (?:be )?(?:able|possible|allowed) to"
    r"|now (?:lets|allows) (?:you|(?:the )?players?)(?: to)?|can(?= also| .* now$)) (?:also )?"
)
_ALLOW = lex.pattern(r"(?:allow(?:ed|s)? (.+?) to|add(?:ed)? (?:the |an )?ability to) (.+)")
_LINK = lex.pattern(r"(?:^| )now (?:also )?(?=(?:drop|give|yield|sell|need|require)s?\b)")
_NEEDING = lex.words("need require cost consume")
_PURPOSE = lex.pattern(r"(?:be )?(\w+)")  # Of "needs a key to enter", "to be opened".
_STOP = lex.pattern(
    r"(?:prevent(?:ed|s)?|stop(?:ped|s)?|disallow(?:ed)?) (.+?) (?:from |(?=being ))(\w+ing\b.*)"
)
_RULED = lex.pattern(r"(?:(do not allow|disallow(?:ed)?|prevent(?:ed)?)|allow(?:ed)?) (.+)")
_BARE_CAN = lex.pattern(r"can(?:(not| no longer)|(?: now)?) (.+)")  # As commits are written.
_DOES = lex.pattern(
    r"(?P<actor>(?:[\w'-]+ ){0,3}?[\w'-]+) (?:will )?now (?:also )?(?P<verb>[a-z]+)(?<!ly)"
    r"(?P<thing>(?: [a-z'-]+){1,4})?"
)
# With one of these it did so before too, and only how has changed.
_QUALIFIED = lex.pattern(
    r"\b(?:\w+ly|(?:fast|slow|quick|hard|long|far|furth|farth|soon|lat|earli|high|low|few|strong)er"
    r"|more|less|instead|again|always|all|every|twice|double|half|and|not|no|as"
    r"|better|worse|different|same|right|correct|its|their)\b(?! now)(?!.* now )"
)
_LINKING = lex.words("be have can cannot will must should may need require start begin work works")
# Verbs that say which way a fact goes.
_MOVES: dict[Measure, re.Pattern[str]] = {
    "gain": lex.pattern(r"(?:restore|heal|grant|provide|produce|refill|earn|recover)s?"),
    "cost": lex.pattern(r"(?:cost|consume|drain|spend|deplete)s?"),
    "damage": lex.pattern(r"(?:deal|inflict|hurt|damage)s?|do(?:es)?"),
}
_PARTICLE = lex.pattern(r"^(?:up|down) ")


def ability_claims(clause: str, topic: str) -> list[Claim]:
    kind: Kind = "can_now"
    if stopped := _STOP.fullmatch(clause):
        actor, deed = stopped[1], stopped[2].partition(" ")
        verb = "be" if deed[0] == "being" else lex.stem(deed[0])
        return _read("no_longer", clause, actor, f"{verb} {deed[2]}".strip())
    if (ruled := _RULED.fullmatch(clause)) and not _ALLOW.fullmatch(clause):
        verb, thing = leading_deed(ruled[2])
        thing, preposition, other = at_preposition(thing)
        kind = "no_longer" if ruled[1] else kind
        condition = f"{preposition} {other}".strip()
        claim = Claim(kind, clause, named(thing), verb, condition=condition)
        return [claim] if verb and claim.subject and not lex.CONDITION.search(clause) else []
    if able := _BARE_CAN.fullmatch(clause):
        return _read("no_longer" if able[1] else kind, clause, topic or "you", able[2])
    if match := _CANNOT.search(clause):
        kind = "no_longer"
    elif allowed := _ALLOW.fullmatch(clause):
        return _read(kind, clause, allowed[1] or "you", allowed[2])
    elif not (match := _CAN.search(clause) or _LINK.search(clause)):
        return []
    rest = re.sub(r"^ever | (?:now|any ?more|any longer|too|as well)$", "", clause[match.end() :])
    if re.fullmatch(" ?(?:is|are) no longer ", match[0]):
        rest = f"be {rest}"
    return _read(kind, clause, clause[: match.start()] or topic, rest)


def as_effect(claim: Claim) -> Claim:
    """A `changed` claim as `does_now`, if it is no more than "X now does Y"."""
    found = _DOES.fullmatch(claim.text)
    if not found or _QUALIFIED.search(claim.text) or lex.CONDITION.search(claim.text):
        return claim
    verb, thing = found["verb"], bare(found["thing"] or "")
    is_linked = not _LINKING.isdisjoint(map(lex.stem, (verb, *found["actor"].split())))
    if is_linked or lex.is_participle(verb) or not claim.subject:
        return claim
    measure: Measure = next((each for each in _MOVES if _MOVES[each].fullmatch(verb)), "")
    if measure == "damage" and thing.lower() in {"damage", *lex.PLAYERS}:
        thing = ""
    elif measure == "damage":
        measure = ""
    elif not thing and verb.lower().startswith("heal"):
        thing = "health"
    doing, actor = leading_deed(found["actor"])
    subject = named(f"{doing} {actor}") or claim.subject
    return Claim("does_now", claim.text, subject, "" if measure else verb, thing, measure)


def _read(kind: Kind, clause: str, actor: str, rest: str) -> list[Claim]:
    sure = not lex.CONDITION.search(clause)
    sure &= not re.search(r"\b(?:only|instead|rather|twice|more|less|as \w+ as)\b|\d", rest)
    rest = re.sub(r"^only |^(?:be|get) used (?:to|for) ", "", rest)
    passive = rest.startswith("be ")
    verb, _, rest = rest.removeprefix("be ").partition(" ")
    thing, preposition, other = at_preposition(_PARTICLE.sub("", rest))
    doing, actor = leading_deed(actor)
    subject, condition = bare(actor) or doing, ""
    subject = "you" if subject.lower() == "game" and thing else subject
    with_tool = preposition in ("with", "by") and bool(other)
    if " using " in f" {thing} ":
        thing, _, other = (part.strip() for part in thing.partition("using"))
        preposition, with_tool = "using", True
    if passive and not lex.is_participle(verb):
        sure, verb = False, ""
    elif passive and with_tool and lex.stem(verb) not in ("craft", "make", "build"):
        subject, thing = other, subject
    elif passive:
        thing = thing or other
    elif subject.lower() in lex.PLAYERS and preposition == "to" and lex.stem(verb) == "need":
        doing, _, subject = other.partition(" ")
    elif subject.lower() in lex.PLAYERS | {"it", ""}:
        subject, thing = (other, thing) if with_tool else (thing or other or verb, thing and other)
    elif (
        preposition == "to"
        and lex.stem(verb) in _NEEDING
        and (purpose := _PURPOSE.fullmatch(other))
    ):
        sure &= not doing
        doing = purpose[1]
    elif not thing:
        thing = other
    elif preposition:  # "Can now mine ore in the dark" may have been able to mine it all along.
        condition = f"{preposition} {other}"
    sure &= preposition != "without"

    claim = Claim(
        kind, clause, named(subject), doing or lex.deed(verb) or "", thing, condition=condition
    )
    measure = "" if passive else lex.VERBS.get(lex.stem(verb), "")
    if lex.stem(verb) in _NEEDING:
        # A new need takes an ability away, and a lost one gives one.
        sure &= kind == "no_longer"
        claim = replace(claim, measure="cost", direction=-1 if kind == "no_longer" else 1)
    elif "can" not in clause.lower().replace("cannot", "can").split() and measure in (
        "gain",
        "damage",
    ):
        claim = replace(claim, measure=measure)
    elif lex.stem(verb) not in ("be", "have", "do"):
        claim = replace(claim, verb=doing or verb)
    else:
        sure = False
    things = members(thing) if thing else [""]
    if not sure or not claim.subject or things is None:
        return [replace(claim, kind="changed")]
    return [replace(claim, object=bare(each)) for each in things]
