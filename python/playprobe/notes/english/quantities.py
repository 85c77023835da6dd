"""Finds the numbers in a clause, each with its unit and the part that it plays."""

import re
from dataclasses import dataclass
from typing import Literal

from playprobe.notes.english import lexicon as lex

Role = Literal["new", "old", "relative", "unclear"]

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SPELLED = lex.pattern(
    rf"(?<![\w-])(?:({_TENS.replace(' ', '|')})[- ](?=\w))?({'|'.join(_VALUES)}|a(?= hundred"
    r"| thousand| dozen))( hundred| thousand| dozen)?(?![\w-])"
)
_SCALES = {"": 1, " hundred": 100, " thousand": 1000, " dozen": 12}
_IDIOMS = [
    (lex.pattern(old), new)
    for old, new in {
        r"\btwice\b(?! as| the)": "2 times",
        r"(?<=instead of )once\b|\bonce(?= instead| rather| \(|$)": "1 time",
        r"\ba single\b": "1",
        r"\bbetween (\d+) and (\d+)\b": r"\1-\2",
        r"\b(a|\d)[- ]thirds?\b(?! \w)": r"\1/3",
        r"\b(a|\d)[- ](?:quarter|fourth)s?\b(?! \w)": r"\1/4",
        r"\b(a|\d)[- ]fifths?\b(?! \w)": r"\1/5",
        r"\ba(?=/\d)": "1",
        r"^1 (?=[a-z])": "a ",
        r"\((\d[\w .%]{0,30}) (?:before|previously)\)": r"(was \1)",
        r"\bhalf (?:of )?the time\b": "50% of the time",
        r"(?<=\d) ?(?:%|per ?cent\b)": "%",
        r"(?<=\d)(?=(?:s|ms|secs?|min|hp|g|xp|dmg)\b)": " ",
        r"\bhit points\b|\bhealth points\b|\bpoints? of health\b": "health",
        r"\bpoints? of (?=damage|hunger)": "",
    }.items()
]
_NUMBER = lex.pattern(
    r"(?<![\w.#/])(?:(\d{1,9}) (?:times? )?(?:in|out of) (?:every )?(\d{1,9})|(\d{1,9})/(\d{1,9})"
    r"|([-+$]?(?:\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,9})?|\d{0,12}\.\d{1,9}|\d{1,12}(?:,\d\d?)?))(%)?)"
    r"(?![\w/]|[.,]\d)"
)
_WORDED_RANGE = lex.pattern(r"(?<=now )(\w+ \d+) to (?=\d+ [a-z])")
_RANGE_END = re.compile(r"-(\d{1,9})(?![\w/%-]|[.,]\d)")
_NUMBERED_NAME = lex.pattern(r"\b(?:level|lvl|tier|mk|stage|floor|wave|rank|chapter|version) $")
_NOT_UNIT = lex.PREPOSITIONS | lex.CONJUNCTIONS | lex.ARTICLES
_NOT_UNIT |= lex.words("instead rather now was were previously formerly each apiece not again vs")
_OLD = lex.pattern(
    r"[ ,(]*\b(?:instead of|rather than|as opposed to|compared (?:to|with)|(?:up|down) from|not"
    r"|(?:it |they )?(?:was|were|used to \w+)(?: previously)?|previously(?: \w+)?|formerly|before"
    r"|originally|old|vs\.?):?"
    r"(?: (?:for|after|every|only|just|an?|the (?:old|previous|usual|intended)))* ?$"
)
_FROM = lex.pattern(
    rf"[ ,(]*(?:(?<=[,(] )(?:{lex.CHANGED}) |(?<=\()(?:{lex.CHANGED}) )?\bfrom (?:an? )?$"
)
_TO = lex.pattern(r"^\s*(?:->|(?:up |down )?to(?: an?| just| only)?)\s*$")
_AND = lex.pattern(r"^[ ,)]*(?:and|plus|\+|,|&) *$")
_ROUGH = lex.pattern(r"(?:\b(?:about|around|roughly|nearly|almost|least|between|than|over)|~) ?$")
_AS_MUCH = lex.pattern(r" times (?:as (?:much|many)|the)\b")
_FACTORS = {r"double[ds]?|twice": 2.0, r"triple[ds]?": 3.0, r"hal(?:f|ve[ds]?)": 0.5}
_MORE = lex.words("more extra additional bonus longer higher")
_LESS = lex.words("less fewer shorter lower cheaper")
_RELATIVE = _MORE | _LESS | lex.words("faster slower sooner later earlier")


@dataclass
class Quantity:
    value: float
    unit: str
    role: Role
    # The words since the last quantity, less those that gave this one its role.
    before: str
    # Written as a percentage or as "1 in 5".
    is_share: bool = False
    is_odds: bool = False
    is_factor: bool = False  # "3 times as much".
    is_of_speed: bool = False  # "20% faster".
    is_of_cost: bool = False  # "20% cheaper".
    direction: int = 0
    high: float | None = None  # Of a range.
    # The quantity just before, if that is the other end of the same change.
    follows: "Quantity | None" = None


def in_digits(clause: str) -> str:
    def digits(match: re.Match[str]) -> str:
        tens, ones, scale = (part.lower() for part in match.groups(""))
        return str((_VALUES.get(tens, 0) + _VALUES.get(ones, 1)) * _SCALES[scale])

    clause = _SPELLED.sub(digits, clause)
    clause = _WORDED_RANGE.sub(
        lambda x: f"{x[1]}-" if lex.is_verb(x[1].split()[0]) else x[0], clause
    )
    for idiom, meaning in _IDIOMS:
        clause = idiom.sub(meaning, clause)
    return clause


def factors_in(text: str) -> list[float]:
    """Those that are told in one word."""
    return [value for form, value in _FACTORS.items() if re.search(rf"(?i)\b(?:{form})\b", text)]


def find_quantities(clause: str) -> tuple[list[Quantity], str]:
    """The quantities of a clause that is `in_digits`, and the words after the last."""
    found: list[Quantity] = []
    end = 0
    for match in _NUMBER.finditer(clause):
        before, after = clause[end : match.start()], clause[match.end() :]
        if match.start() < end or (_NUMBERED_NAME.search(before) and not after.startswith(" ->")):
            continue
        if top := _upper_end(match, after):
            after = after[top.end() :]
        unit = _unit(after)
        end = len(clause) - len(after) + len(unit)
        if factor := _AS_MUCH.match(after):
            unit = _unit(after[factor.end() :])
            end = len(clause) - len(after) + factor.end() + len(unit)
        found.append(_quantity(match, before, unit.split(), clause[end:]))
        if factor and found[-1].role == "new":
            found[-1].role, found[-1].is_factor = "relative", True
        if top:
            found[-1].high = float(top[1])
            found[-1].role = "new" if found[-1].role == "new" else "unclear"
    for index, quantity in enumerate(found):
        link = quantity.before
        _assign_role(quantity, found[:index], found[index + 1 :])
        if index and quantity.role != found[index - 1].role and not _AND.match(link):
            quantity.follows = found[index - 1]
    return found, clause[end:]


def _upper_end(number: re.Match[str], after: str) -> re.Match[str] | None:
    """None for "26-24", which is a change."""
    top = _RANGE_END.match(after) if number[0].isdecimal() else None
    return top if top and int(top[1]) > int(number[0]) else None


def _unit(after: str) -> str:
    unit = ""
    for match in re.finditer(r" ([^\W\d][\w'-]*)", after):
        word = match[1].lower()
        portion = word == "of" and re.fullmatch(r" (?:piece|unit|block|bar)s?", unit)
        if match.start() != len(unit) or (word in _NOT_UNIT and not portion):
            break
        unit += match[0]
    return unit


def _quantity(match: re.Match[str], before: str, unit: list[str], after: str) -> Quantity:
    relative = {word.lower() for word in unit} & _RELATIVE
    name = " ".join(word for word in unit if word.lower() not in {*relative, "expensive"})
    name = re.sub(r"^\w+ of ", "", name)
    quantity = Quantity(0, name, "new", before)
    if whole := match[2] or match[4]:
        quantity.value = int(match[1] or match[3]) / max(int(whole), 1)
        quantity.is_share, quantity.is_odds = True, bool(match[2])
        if not 0 <= quantity.value <= 1:
            quantity.role = "unclear"
    else:
        digits = re.sub(r",(?=\d{3})|\$", "", match[5]).replace(",", ".")
        quantity.value = float(digits) / (100 if match[6] else 1)
        quantity.is_share = bool(match[6])
        if re.fullmatch(r"[1-9]\d?\d?\.\d00", match[5]):  # Half the world means a thousand.
            quantity.role = "unclear"
    quantity.is_of_speed = bool(relative & {"faster", "slower"})
    quantity.is_of_cost = "cheaper" in relative or "expensive" in unit
    if _ROUGH.search(before.removesuffix("by ").replace("rather than", "")) or after.startswith(
        ("-", "+")
    ):
        quantity.role, quantity.before = "unclear", re.sub(r"\bby (?:\w+ |~)?$", "", before)
        quantity.direction = bool(relative & _MORE) - bool(relative & _LESS)
    elif relative:
        # "3 times more" is three times as much to some, and four times to others.
        quantity.role = "unclear" if name.startswith("times") else "relative"
        quantity.direction = bool(relative & _MORE) - bool(relative & _LESS)
    elif match[0].startswith("+"):  # "Now gives +5 gold" may be a step or a value.
        is_value = re.search(r"\b(?:now|to)\b", before) or after.startswith((" ->", " to "))
        quantity.role, quantity.direction = "unclear" if is_value else "relative", 1
    elif by := re.search(r"\bby $", before):
        quantity.role, quantity.before = "relative", before[: by.start()]
    return quantity


def _assign_role(quantity: Quantity, earlier: list[Quantity], later: list[Quantity]) -> None:
    if quantity.role != "new":
        return
    # "2 wood and 1 stone -> 3 wood" has its arrow after the whole list.
    link = next((each.before for each in later if not _AND.match(each.before)), "")
    source = _FROM.search(quantity.before)
    if earlier and _AND.match(quantity.before) and not _TO.match(link):
        # In "2 wood (was 1) and 3 stone" the list goes on from before the brackets.
        quantity.role = "new" if ")" in quantity.before else earlier[-1].role
        quantity.before = ""
    elif _TO.match(link) and (source or "->" in link):
        quantity.role = "old"
        quantity.before = quantity.before[: source.start()] if source else quantity.before
        quantity.before = "" if _AND.match(quantity.before) else quantity.before
    elif earlier and (marker := _OLD.search(quantity.before)):
        quantity.role, quantity.before = "old", quantity.before[: marker.start()]
    elif earlier and source and quantity.unit in ("", earlier[-1].unit):
        quantity.role, quantity.before = "old", quantity.before[: source.start()]
    elif earlier and _TO.match(quantity.before) and earlier[-1].role != "new":
        quantity.before = ""
    elif earlier and quantity.before.strip(" ,)"):
        quantity.role = "unclear"
    elif quantity.value < 0 and not re.search(r"\b(?:to|now|is|gives?) $", quantity.before):
        quantity.role = "unclear"  # "Damage -1" may be a step or a value.
