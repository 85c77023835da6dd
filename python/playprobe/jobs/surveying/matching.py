"""Pairs the facts that only the old version has with those that only the new one has."""

from collections import defaultdict
from collections.abc import Collection

from playprobe.jobs.surveying.survey import Survey


def matched_facts(old: Survey, new: Survey, lone: Collection[str]) -> dict[str, str]:
    """Old name to new, for state that was renamed or moved. `lone` are the words of one version.

    Another edit may change its course. So it has to start alike, and the names have to agree.
    """
    by_start = defaultdict(list)
    for fact in sorted(new.facts - old.facts):
        by_start[_start(new, fact)].append(fact)
    scored = []
    for was in sorted(old.facts - new.facts):
        for now in by_start[_start(old, was)]:
            before, after = was.split("."), now.split(".")
            differing = set(before) ^ set(after)
            is_renamed = not set(before).isdisjoint(lone) and not set(after).isdisjoint(lone)
            # Wood that goes to the chest and not to the bag looks the same, but is not declared.
            is_there = was in old.declared and now in new.declared
            is_moved = before[-1] == after[-1] and (is_there or not differing.isdisjoint(lone))
            if is_renamed or is_moved:
                scored.append((-_agreement(old, was, new, now), len(differing), was, now))
    pairs: dict[str, str] = {}
    taken = set()
    for *_, was, now in sorted(scored):
        if was not in pairs and now not in taken:
            pairs[was] = now
            taken.add(now)
    return pairs


def renamed_words(pairs: dict[str, str], lone: Collection[str]) -> dict[str, str]:
    """Those that explain a pair, and so hold for facts that the survey did not get to."""
    found: dict[str, set[str]] = defaultdict(set)
    for was, now in pairs.items():
        if was.count(".") == now.count("."):
            for before, after in zip(was.split("."), now.split("."), strict=True):
                if before != after and before in lone and after in lone:
                    found[before].add(after)
    afters = [after for each in found.values() for after in each]
    return {b: a for b, (a, *more) in found.items() if not more and afters.count(a) == 1}


def _start(survey: Survey, fact: str) -> object:
    """Its value after the first reset, or else when it first had one."""
    firsts = ((play, course[0]) for play, course in enumerate(survey.of(fact)) if course)
    play, (step, value) = next(firsts, (0, (0, 0)))
    if fact in survey.declared:
        return value if play == step == 0 else 0
    return play, step


def _agreement(old: Survey, was: str, new: Survey, now: str) -> int:
    """Changes that both made, less those that only one did."""
    plays = [(set(a), set(b)) for a, b in zip(old.of(was), new.of(now), strict=True)]
    return sum(len(a & b) - len(a ^ b) for a, b in plays)
