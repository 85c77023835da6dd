"""The English of patch notes: words of any game, and the names of none."""

import re
from functools import lru_cache

import snowballstemmer

from playprobe.notes.claim import Measure


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


def _by_measure(groups: dict[Measure, str]) -> dict[str, Measure]:
    return {word: measure for measure, text in groups.items() for word in text.split()}


# What a number after this verb counts, unless its unit says otherwise.
VERBS = _by_measure(
    {
        "cost": "cost take need require use consume buy call",
        "gain": "give yield drop make produce restore heal sell grant provide return get gain "
        "receive recover replenish refill fill earn",
        "damage": "deal do inflict hit hurt damage",
        "limit": "hold stack carry store fit cap limit",
        "reward": "pay score award reward",
        "time": "last",
        "": "have be",
    }
)
# These say how a number bears on its subject, and name no action of a game.
LIGHT_VERBS = frozenset(VERBS) - words("buy sell drop")
DEEDS = words(
    "attack bake block break brew build burn buy carry cast catch chop climb close collect cook "
    "craft cut destroy dig drink drop eat enchant enter equip explode feed fight fill find fish "
    "fire forge gather grow harvest hit jump kill leave light load make melt mine move open pick "
    "place plant pour press pull push put read reload repair respawn rest ripen save sell serve "
    "shoot sleep smelt spawn start swim take talk throw trade unlock upgrade use walk wash water "
    "wear"
)
# "Crafting table" is a thing, and "Chopping lettuce" is a deed.
DEVICES = words(
    "table bench station rod pole pot pan board window screen menu potion can knife axe pick "
    "hammer kit bag recipe material block tool time speed cost rate range chance damage grid ui"
)

# A noun for what a number counts.
ATTRIBUTES = _by_measure(
    {
        "cost": "cost price recipe requirement fee payment penalty",
        "gain": "yield output drop gain income healing heal restoration nutrition",
        "damage": "damage dmg",
        "health": "health hp hitpoints",
        "time": "time duration cooldown delay timer interval lifetime pause reload",
        "chance": "chance probability odds",
        "limit": "limit cap capacity maximum max",
        "reward": "reward score payout bounty points",
        "": "speed range radius size weight durability value rate strength defense defence "
        "accuracy knockback power amount count number resistance armor armour upkeep",
    }
)
# Runs of words whose last word alone would mislead.
COMPOUND_ATTRIBUTES: dict[str, Measure] = {
    "sell price": "gain",
    "selling price": "gain",
    "sale price": "gain",
    "sell value": "gain",
    "resale value": "gain",
    "drop rate": "chance",
    "spawn rate": "chance",
    "cool down": "time",
    "drop amount": "gain",
    "heal amount": "gain",
    "hit points": "health",
    "health points": "health",
    "max health": "health",
    "maximum health": "health",
    "max hp": "health",
    "attack damage": "damage",
    "stack size": "limit",
    "stack limit": "limit",
    "purchase price": "cost",
}
TIME_UNITS = words(
    "tick turn second sec s ms millisecond minute min hour day step frame round cut hit chop "
    "swing strike blow time click press move action"
)
SCORE_UNITS = words("point pt score reward")
HEALTH_UNITS = words("health hp hitpoint heart life")

ARTICLES = words("a an the")
PREPOSITIONS = words(
    "of in on at to from with without by for into onto off out over under near through after "
    "before per against during inside between up down than as"
)
CONJUNCTIONS = words(
    "and or but when whenever while if unless until except so because which that who where"
)
PLAYERS = words("you player players we one")
PRONOUNS = words("it they this these them")
# Kinds of thing, which a note may put beside a name: "the spider mob".
CATEGORIES = words("recipe mob item enemy monster weapon tool creature feature npc type")
# A subject made of these alone names nothing that could be tested.
VAGUE = words(
    "minor various several some many few other misc miscellaneous small general overall more lot "
    "lots of and the a an bug bugs bugfix bugfixes fix fixes fixed issue issues problem problems "
    "stability performance balance balancing tweak tweaks change changes improvement improvements "
    "better polish cleanup adjustment adjustments optimization optimizations optimisations game "
    "gameplay stuff thing things update updates quality life content new rare random potential "
    "possible occasional number couple it they this there feature features typo typos "
    "improved fixing additional further"
)

RAISED = r"increas(?:e[ds]?|ing)|rais(?:e[ds]?|ing)|boost(?:ed)?|upped|bump(?:ed)?|extend(?:ed)?"
RAISED += r"|doubled|tripled|lengthened"
LOWERED = r"decreas(?:e[ds]?|ing)|reduc(?:e[ds]?|ing)|lower(?:ed)?|halved?|shorten(?:ed)?|slashed"
ALTERED = r"changed?|adjust(?:ed)?|tweak(?:ed)?|updated?|(?:re)?tuned|(?:re)?balanced|rebalance"
ALTERED += r"|buff(?:ed)?|nerf(?:ed)?|improved?|rework(?:ed)?|corrected|modified|revert(?:ed)?"
CHANGED = f"{RAISED}|{LOWERED}|{ALTERED}"

# With one of these a claim holds only sometimes, and play elsewhere could not refute it.
CONDITION = pattern(
    r"\b(?:when(?:ever)?|while|if|unless|until|except|during|against|depending|sometimes"
    r"|occasionally|usually|rarely|randomly|difficulty|mode|multiplayer|at night|by day|at first"
    r"|on (?:hard|easy|normal|average)|first time|or)\b"
)

TO_PLAYER = pattern(r"\bto (?:you|yourself|(?:the )?players?)\b|\bself(?=[- ]damage)")

_IRREGULAR = dict(
    pair.split(":")
    for pair in words(
        "has:have had:have is:be are:be was:be were:be been:be does:do did:do dealt:deal "
        "took:take taken:take gave:give given:give made:make held:hold sold:sell bought:buy "
        "paid:pay got:get built:build ate:eat eaten:eat drunk:drink thrown:throw broken:break "
        "caught:catch dug:dig shot:shoot lit:light worn:wear grown:grow fed:feed burnt:burn"
    )
)


@lru_cache(maxsize=1 << 16)
def _root(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # Threads cannot share one.


_BY_ROOT = {_root(verb): verb for verb in (*VERBS, *DEEDS)}


def stem(word: str) -> str:
    """The plain form of a verb that is listed here, and any other word in lower case."""
    word = word.lower()
    verb = _BY_ROOT.get(_root(word), word)
    # Snowball also takes nouns, such as "requirement" and "consumers", back to their verbs.
    inflected = word.endswith(("ed", "ing", f"{verb}s", f"{verb}es", f"{verb[:-1]}ies"))
    return _IRREGULAR.get(word, verb if inflected else word)


def singular(word: str) -> str:
    word = word.lower()
    return word[:-1] if len(word) > 2 and word[-1] == "s" and word[-2] not in "su" else word


def is_verb(word: str) -> bool:
    return stem(word) in VERBS or stem(word) in DEEDS


def is_participle(word: str) -> bool:
    word = word.lower()
    irregular = word in _IRREGULAR and word not in ("has", "is", "are", "does")
    return irregular or word in ("cut", "put", "hit") or bool(re.fullmatch(r"\w+[^e]ed", word))


def deed(word: str) -> str:
    """The word, unless it is a light verb."""
    return "" if stem(word) in LIGHT_VERBS else word
