"""Turns surveys into a job's masks and renames."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from playprobe.engines.known import engine_named
from playprobe.jobs.surveying.matching import matched_facts, renamed_words
from playprobe.jobs.surveying.names import Names
from playprobe.jobs.surveying.roles import constant_of, noise_in, runs_by_itself
from playprobe.jobs.surveying.survey import Survey, surveys_of
from playprobe.options.groups import RunOptions
from playprobe.options.masks import NAME, renamed_fact
from playprobe.versions.workspace.subject import Subject

Settings = TypeVar("Settings", bound=RunOptions)

_CLOCK = "a clock or decoration, which runs whatever is played"
_NOISE = "noise, which varies between two plays"
_CONSTANT = "a constant, so what it does to play is compared instead"
_LONE = "only one version has a variable of that name"
_SPECIAL = {"done", "truncated", "reward"}


def surveyed(settings: Settings, subjects: Sequence[Subject]) -> tuple[Settings, dict[str, str]]:
    """With what the survey masks and renames, and the reason for each of its masks."""
    if not all(subject.plan.reflects for subject in subjects):
        return settings, {}
    surveys = surveys_of(subjects)
    if not all(all(survey.lengths) for survey in surveys):
        return settings, {}
    names = [*map(_names_of, subjects)]
    renames: dict[str, str] = {}
    masks: dict[str, str] = {}
    if len(subjects) == 2:
        (olds, news), (before, after) = names, surveys
        renames, masks = _between(olds, news, before, after, dict(settings.renames))
        surveys[0] = _renamed(surveys[0], renames)
    # Noise that only the new version has is a change.
    masks |= dict.fromkeys(sorted(set.intersection(*map(noise_in, surveys))), _NOISE)
    for fact in sorted(surveys[-1].courses):
        # Hunger runs by itself too.
        if not names[-1].may_decide(fact) and all(runs_by_itself(s, fact) for s in surveys):
            masks[fact] = _CLOCK
    masks = {mask: why for mask, why in masks.items() if mask not in (*settings.mask, *_SPECIAL)}
    return replace(settings, mask=(*settings.mask, *masks), renames=renames), masks


def _names_of(subject: Subject) -> Names:
    assert subject.files
    return Names(subject.files, engine_named(subject.plan.engine).source_suffixes)


def _between(
    olds: Names, news: Names, before: Survey, after: Survey, given: dict[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    shared = {part for fact in before.facts & after.facts for part in fact.split(".")}
    lone = (olds.only_its_own(news) | news.only_its_own(olds)) - shared

    pairs = matched_facts(_renamed(before, given), after, lone)
    words = renamed_words(pairs, lone)
    renames = {NAME + was: NAME + now for was, now in words.items()}
    renames |= {was: now for was, now in pairs.items() if renamed_fact(was, renames) != now} | given
    before = _renamed(before, renames)

    # A word that some compared fact has cannot be masked, so the other facts with it are, by name.
    in_use = {
        part for pair in (*pairs.items(), *given.items()) for f in pair for part in f.split(".")
    }
    masks = {NAME + word: _LONE for word in sorted(lone - in_use)}
    for fact in sorted(before.facts ^ after.facts):
        if not (lone & in_use).isdisjoint(fact.split(".")):
            masks[fact] = _LONE
    for fact in sorted(before.facts | after.facts):
        was, now = constant_of(before, fact), constant_of(after, fact)
        is_written = olds.may_be_written(fact) or news.may_be_written(fact)
        if None not in (was, now) and was != now and not is_written and _is_variable(fact):
            masks.setdefault(fact, _CONSTANT)
    return renames, masks


def _is_variable(fact: str) -> bool:
    """Not what the engine holds, which is how the game looks or what it has saved."""
    return (
        not fact.startswith(("page.", "storage.")) and fact != "scene" and ".position." not in fact
    )


def _renamed(survey: Survey, renames: dict[str, str]) -> Survey:
    courses = {renamed_fact(fact, renames): own for fact, own in survey.courses.items()}
    return Survey(courses, {renamed_fact(f, renames) for f in survey.declared}, survey.lengths)
