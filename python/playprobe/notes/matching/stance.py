"""Tells whether a sentence says that play changed, denies it, or is about other things."""

import re
from typing import Literal

from playprobe.notes.claim import Claim, Note
from playprobe.notes.english import lexicon as lex
from playprobe.notes.matching.terms import Terms, terms_of

# "wording" is about what the game prints. "aside" is about looks, sound, speed or the project.
Stance = Literal["play", "wording", "denial", "aside"]

_PREFIX = re.compile(r"\[([\w &/-]{1,30})\]:? *|([^\W\d][\w '&/-]{0,40}?)(?:\(([^()]*)\))?!?: ")
_CODE_ONLY = lex.pattern(r"refactor\w*|style|clean-?ups?|lint|nfc|code (?:quality|health|style)")
_PAPER_ONLY = lex.pattern(r"docs?|documentation|tests?|testing")
_ASIDE_LABEL = lex.pattern(
    r"perf|performance|optimi[sz]ations?|ci|build|packaging|audio|sounds?|music|graphics|visuals?"
    r"|art|ui|gui|hud|interface|accessibility|locali[sz]ation|translations?|i18n"
)
_PLAY = r"(?:game ?play|behaviou?r(?:al)?|functional(?:ity)?|logic|balance|rules?|play|mechanics)"
_DENIAL = lex.pattern(
    rf"\b(?:no|without|zero) (?:\w+ )?(?:{_PLAY} )?(?:changes?|differences?)\b"
    rf"|\bno (?:effect|impact) on {_PLAY}|\bnothing (?:\w+ )?(?:changes|changed)"
    rf"|\b(?:not|never|without) (?:chang|affect|alter)\w* (?:\w+ )?{_PLAY}"
    r"|\b(?:has|have|did) not (?:been )?changed?\b|\b(?:unchanged|untouched|unaffected)\b"
    r"|\b(?:stays?|remains?|plays?|works?|behaves?) (?:exactly |just )?(?:the same|as before)"
    rf"|\bsame {_PLAY}|\b{_PLAY}[- ]preserving|\b(?:cosmetic|visual)(?: change)? only"
    r"|\bpurely (?:cosmetic|visual)"
)
_REWRITE = lex.pattern(
    r"\b(?:refactor\w*|reformat\w*)\b|^(?:tid(?:y|ied)|clean(?:ed)?[ -]?up|simplif(?:y|ied)"
    r"|extract(?:ed)?|inlined?|reorgani[sz]ed?|restructured?|deduplicated?)\b|\bcode clean-?up"
)
_ASIDE = lex.pattern(
    r"\b(?:"
    # Looks.
    r"icons?|sprites?|textures?|animat\w+|artwork|art|graphic\w*|visual\w*|cosmetic\w*|fonts?"
    r"|colou?r\w*|recolou?r\w*|particles?|shaders?|shadows?|lighting|render\w*|redrawn?|pixels?"
    r"|portraits?|tooltips?|menus?|hud|g?ui|cursors?|camera|themes?|skins?|layout|vfx|outlines?"
    r"|(?:health|hp|mana|stamina|energy|hunger|xp|progress|status|scroll|loading) ?(?:bar|meter)s?"
    r"|(?<=now )(?:looks?|glows?|glitters?|sparkles?|shines?|sways?|flash(?:es)?|blinks?)"
    r"|looks? (?:\w+er|more|less|different|like)|flicker\w*|highlight\w*|screen ?shake"
    r"|(?:is|are) now (?:\w+ )?(?:red|green|blue|yellow|orange|purple|pink|gr[ae]y|black|white)$"
    r"|brighter|darker|prettier|easier to (?:read|see)|(?:is|are) (?:now )?drawn (?:in|with|as)"
    # Sound.
    r"|sounds?|sfx|audio|music|soundtrack|volume|voice\w*|louder|quieter|jingle"
    # The speed of the program.
    r"|performance|optimi[sz]\w+|fps|frame ?rates?|lag\w*|stutter\w*|memory|cpu|gpu"
    r"|cach(?:e|ed|ing)|load(?:ing)? times?|start-?up|(?:loads?|compiles?) faster"
    r"|faster (?:load|sav)ing|(?:low|high)[- ]end"
    r"|on (?:[\w-]+ ){0,2}(?:laptops?|desktops?|computers?|pcs?|phones?|hardware|devices?)"
    r"|on (?:old|slow|weak)(?:er)? (?:machines?|systems?|consoles?)"
    # The project.
    r"|docs?|docstrings?|document\w*|readme|changelog|wiki|the manual|comments?|explain\w*"
    r"|(?:help|man|web) pages?"
    r"|clarif\w+|describe[ds]?|tests?|testing|ci|lint\w*|type (?:hints?|annotations?)|typing"
    r"|packaging|licen[cs]e|credits screen|translat\w+|locali[sz]\w+|logging|telemetry|analytics"
    r"|deprecation|warnings?"
    r")\b"
)
_WORDING = lex.pattern(
    r"\b(?:typos?|spelling|misspel\w+|grammar|punctuation|wording|reword\w*|messages?|texts?"
    r"|descriptions?|labels?|dialogue|show(?:s|n|ing|ed)?|display\w*|print\w*|says?|tells?"
    r"|mentions?|announces?)\b"
)
# Those of the words above that leave no doubt, even where nothing is known of the edits.
LOOKS = lex.pattern(
    r"\b(?:icon|sound|music|audio|texture|sprite|animation|model|visual|graphic|colou?r|font"
    r"|volume|quieter|louder|artwork|particle|glow|shadow|sparkle)(?:s|e?d|ing)?\b"
)
OWN_TEXT = lex.pattern(
    r"\b(?:typo|message|text|wording|reword(?:ed)?|spelling|description|tooltip"
    r"|translation)s?\b"
)
_RUNNING_SPEED = lex.pattern(
    r"\b(?:runs?|ran|running|executes?|computes?)\b(?: \S+){0,4} (?:faster|slower|quicker)\b"
)
_MACHINE_UNIT = lex.pattern(r"\b(?:[kmg]b|ms|memory|cpu|pixels?|px|fps)\b")


def labels_of(note: Note) -> tuple[list[str], str]:
    """The headings above a note and the prefixes on it, such as "fix(shop):", and the rest."""
    labels, text = [each for each in note.section.split(" / ") if each], note.text
    while (match := _PREFIX.match(text)) and len((match[1] or match[2]).split()) <= 4:
        labels += filter(None, match.groups())
        text = text[match.end() :]
    return labels, text


def promises_no_change(note: Note) -> bool:
    """Whether its label alone promises that its commit leaves play as it was."""
    labels = labels_of(note)[0]
    return any(_CODE_ONLY.fullmatch(each) or _PAPER_ONLY.fullmatch(each) for each in labels)


def denies(text: str) -> bool:
    return bool(_DENIAL.search(text))


def denies_all_play(text: str) -> bool:
    """Whether it says "no behaviour change", which no other clause of the note can outweigh."""
    found = _DENIAL.search(text)
    return bool(found and re.search(rf"(?i){_PLAY}|cosmetic|visual", found[0])) and not re.search(
        r"(?i)\b(?:other|otherwise|else|further|except|apart from|besides)\b", text
    )


def without_denial(text: str) -> str:
    return _REWRITE.sub(" ", _DENIAL.sub(" ", text))


def stance_of(claim: Claim, labels: list[str], known: Terms) -> Stance:
    """`known` are the game's own terms: where a card has a colour, colour is no matter of looks."""
    if any(map(_PAPER_ONLY.fullmatch, labels)):
        return "aside"
    if any(map(_CODE_ONLY.fullmatch, labels)):
        return "denial"
    if claim.kind == "crash_fixed":
        return "play"
    if _is_about(_ASIDE, claim.subject, known) and not _states_a_rule(claim):
        return "aside"
    if denies(claim.text) and not re.search(r"(?i)^fix|\bnow\b|\bno longer\b", claim.text):
        return "denial"
    if claim.kind == "detail" and not claim.of_new_thing:  # "Swords still cost 3 ore."
        return "aside"
    if _states_a_rule(claim):
        return "play"
    if _is_about(_ASIDE, claim.text, known) or any(map(_ASIDE_LABEL.fullmatch, labels)):
        return "aside"
    # A wolf that runs faster is play, and code that does is not.
    if (speed := _RUNNING_SPEED.search(claim.text)) and not _is_of_game(
        claim.text[: speed.start()], known
    ):
        return "aside"
    if _REWRITE.search(claim.text):
        return "denial"
    return "wording" if _is_about(_WORDING, claim.text, known) else "play"


def _states_a_rule(claim: Claim) -> bool:
    """ "A music box now costs 3 gold" is about play, whatever the thing is called."""
    counted = claim.kind == "number" and claim.measure not in ("", "time", "limit")
    last = "".join(claim.subject.split()[-1:])
    shown = _ASIDE.fullmatch(last) or _WORDING.search(claim.text)
    return counted and claim.new is not None and not shown and not _MACHINE_UNIT.search(claim.text)


def _is_of_game(phrase: str, known: Terms) -> bool:
    """True for "you" and "the player" too, which have no terms."""
    return terms_of(phrase) <= known


def _is_about(topic: re.Pattern[str], text: str, known: Terms) -> bool:
    found = (terms_of(match[0]) for match in topic.finditer(text))
    return any(len(terms) != 1 or not terms <= known for terms in found)
