"""Tells which effects of an edit a statement speaks for, once it has been given that edit."""

import math
from collections.abc import Sequence

from playprobe.notes.english import lexicon as lex
from playprobe.notes.matching.effects import (
    Amount,
    Effect,
    action_terms,
    amounts_of,
    differing_terms,
    step_terms,
)
from playprobe.notes.matching.fitting import RISES, Profile, measured_numbers, shared_numbers
from playprobe.notes.matching.statements import Statement
from playprobe.notes.matching.terms import MEASURE_TERMS, Terms, Vocabulary, terms_of

_SIGNALS = ("done", "truncated")
_DIGITS = lex.pattern(r"\d+(?:\.\d+)?")
_TAKES = lex.pattern(r"(?<!you )(?<!you now )\btakes? (?:\S+ ){1,2}damage(?! from)")
_SUFFERS = lex.pattern(r"\b(?:tak(?:e[sn]?|ing)|receiv\w+|suffer\w*|against|damage (?:\w+ )?to)\b")


def covered(statement: Statement, profile: Profile, vocabulary: Vocabulary) -> list[Effect]:
    effects = profile.effects
    if statement.stance == "wording":
        return [each for each in effects if _is_only_wording(statement, each)]
    if statement.stance != "play" or not statement.is_news:
        return []
    if statement.claim.kind == "crash_fixed":
        return [each for each in effects if each.fixed_fault]
    if statement.is_of_presence:
        return _of_presence(statement, profile)
    fitting = [each for each in effects if _has_quantity(statement, each, profile, vocabulary)]
    if not any(_stands_alone(statement, each) for each in fitting):
        return []
    # One price may serve for buying and for selling, and the note speaks of one of them.
    if any(_goes_its_way(statement, each) for each in fitting):
        fitting = [each for each in fitting if _goes_its_way(statement, each) is not False]
    elif all(_goes_its_way(statement, each) is False for each in fitting) and not shared_numbers(
        statement, profile
    ):
        return []
    return _of_subject(statement, fitting, effects, vocabulary)


def _is_only_wording(statement: Statement, effect: Effect) -> bool:
    shown = [fact for fact in effect.facts if any(isinstance(each, str) for each in fact[1:])]
    is_named = len(shown) == len(effect.facts) and bool(differing_terms(effect) & statement.terms)
    return _is_only_text(effect) or (bool(shown) and is_named)


def _is_only_text(effect: Effect) -> bool:
    return not (
        effect.facts or effect.added or effect.removed or effect.fixed_fault or effect.rates
    )


def _stands_alone(statement: Statement, effect: Effect) -> bool:
    """False if the statement explains it only as the consequence of another effect."""
    if _is_only_text(effect):
        numbers = set(_DIGITS.findall(effect.new_text)) - set(_DIGITS.findall(effect.old_text))
        is_quoted = numbers & set(_DIGITS.findall(statement.claim.text))
        return bool(is_quoted or (differing_terms(effect) - action_terms(effect)) & statement.terms)
    if statement.claim.kind == "number" and statement.measure in ("gain", "damage", "reward"):
        # A cost causes refusals, and a yield does not.
        amounts = amounts_of(effect)
        is_size = not amounts or any(each.in_both for each in amounts)
        return is_size or bool(effect.rates or measured_numbers(statement, effect))
    return True


def _of_presence(statement: Statement, profile: Profile) -> list[Effect]:
    """What names the thing, and what an edit that only makes room for it does besides."""
    named = [each for each in profile.effects if step_terms(each) & statement.subject]
    its_actions = {each.action for each in named}
    alters_a_number = bool(profile.edit.old_numbers and profile.edit.new_numbers)

    def is_covered(effect: Effect) -> bool:
        listed = (*effect.added, *effect.removed)
        if listed and not effect.action:
            return all(terms_of(each) & statement.terms or each in its_actions for each in listed)
        return effect in named or not alters_a_number

    return list(filter(is_covered, profile.effects))


def _has_quantity(
    statement: Statement, effect: Effect, profile: Profile, vocabulary: Vocabulary
) -> bool:
    """False if the statement plainly counts one thing and the effect is a change in another."""
    measure, amounts = statement.measure, amounts_of(effect)
    if not effect.action and not effect.facts:  # The list of actions names them all, unchanged too.
        return not measure and bool(differing_terms(effect) & statement.terms)
    if effect.fixed_fault:
        return statement.is_fix
    if effect.rates:
        return measure not in ("cost", "limit", "health")
    if measure == "limit" and not effect.action:  # A start is a limit only where the code says so.
        return bool(MEASURE_TERMS["limit"] & profile.terms)
    if not measure or not amounts:
        return True
    if statement.claim.kind == "does_now" and statement.claim.measure:
        named = terms_of(statement.claim.object or "health")
        own = [each for each in amounts if terms_of(each.fact) & named]
        if own and any(each not in own and each.fact not in _SIGNALS for each in amounts):
            return False  # The same step does a second thing, of which the note says nothing.
    unit = terms_of(statement.claim.object) if statement.claim.kind == "number" else frozenset()
    if measure in ("damage", "health"):
        unit |= MEASURE_TERMS["health"]
    elif measure == "reward":
        unit |= MEASURE_TERMS["reward"]
    elif measure not in RISES:
        unit = frozenset()
    if measure == "damage" and _hurts_another(statement, amounts):
        return False
    if counted := [each for each in amounts if terms_of(each.fact) & unit]:
        return not any(_is_apart(each, counted) for each in amounts)
    if unit & terms_of(*effect.moved):
        return False
    if not any(each.in_both for each in amounts):
        return True  # One version did the deed and the other did not, as with a dearer recipe.
    if measure == "limit":
        return True
    if MEASURE_TERMS[measure] & differing_terms(effect) or measured_numbers(statement, effect) > 1:
        return True
    if unit & vocabulary.facts:
        return False
    is_named = MEASURE_TERMS[measure] & terms_of(profile.edit.place, *profile.edit.words)
    return bool(is_named or _goes_its_way(statement, effect))


def _hurts_another(statement: Statement, amounts: Sequence[Amount]) -> bool:
    """The damage that wolves deal is not the damage that they take."""
    hurt = [terms_of(each.fact) for each in amounts]
    hurt = [terms for terms in hurt if terms & MEASURE_TERMS["health"]]
    text, subject = statement.claim.text, statement.subject
    if not hurt:
        return False
    if lex.TO_PLAYER.search(text):  # Another's health has that other's name.
        return all(terms - MEASURE_TERMS["health"] for terms in hurt)
    if _TAKES.search(text):
        return bool(subject) and not any(subject & terms or len(terms) > 1 for terms in hurt)
    return bool(subject) and not _SUFFERS.search(text) and all(subject <= terms for terms in hurt)


def _is_apart(amount: Amount, counted: Sequence[Amount]) -> bool:
    """Whether it is a second change, as a larger yield is beside a larger cost."""
    return amount.in_both and all(
        each.in_both
        and each.rises != amount.rises
        and not math.isclose(each.new / each.old, amount.new / amount.old)
        for each in counted
    )


def _goes_its_way(statement: Statement, effect: Effect) -> bool | None:
    """None where there is no telling."""
    rises = True if statement.measure == "reward" else RISES.get(statement.measure)
    ways = {each.rises for each in amounts_of(effect) if each.in_both}
    return rises in ways if ways and rises is not None and effect.action else None


def _of_subject(
    statement: Statement, fitting: list[Effect], every: Sequence[Effect], vocabulary: Vocabulary
) -> list[Effect]:
    """Leaves out effects on another thing, as when one constant prices swords and shields."""

    def names_it(effect: Effect) -> bool:
        found = step_terms(effect)
        subject = statement.subject
        return bool(found & subject) and not vocabulary.names_another(subject, found)

    if not any(map(names_it, every)):  # Only the code names it, so no effect is more its own.
        return fitting
    own = list(filter(names_it, fitting))
    differing = frozenset().union(*map(differing_terms, own))
    verbs = {each.action.replace("_", " ").partition(" ")[0] for each in own if not each.any_action}

    def follows(effect: Effect) -> bool:
        others: Terms = action_terms(effect) - statement.terms
        is_sibling = effect.action.replace("_", " ").partition(" ")[0] in verbs
        if effect.action not in {each.action for each in own} and (
            others & vocabulary.facts or (others and is_sibling)
        ):
            return False
        return bool(own) and bool(differing_terms(effect) & (differing | statement.terms))

    return [each for each in fitting if each in own or follows(each)]
