"""Tells the facts that are no state of play: clocks and decoration, noise, and constants."""

from itertools import combinations, pairwise

from playprobe.jobs.surveying.survey import OF_ONE_SEED, Course, Survey, Value

# A count of what the player did may go 1, 2, 3 in every play, but not so many steps in a row.
_STEPS_IN_A_ROW = 8


def runs_by_itself(survey: Survey, fact: str) -> bool:
    """It changes at every step, and takes the same values whatever is played, but for pauses."""
    courses = survey.of(fact)[OF_ONE_SEED]
    series = [[value for _, value in course] for course in courses]
    if any(len(values) < _STEPS_IN_A_ROW or str in map(type, values) for values in series):
        return False
    agree = all(a == b for pair in combinations(series, 2) for a, b in zip(*pair, strict=False))
    return agree and max(map(_longest_run, courses)) >= _STEPS_IN_A_ROW


def _longest_run(course: Course) -> int:
    longest = run = 1
    for (before, _), (step, _) in pairwise(course):
        run = run + 1 if step == before + 1 else 1
        longest = max(longest, run)
    return longest


def noise_in(survey: Survey) -> set[str]:
    """The facts that differ between equal plays, unless so many do that play itself must differ."""
    if survey.lengths[0] != survey.lengths[-1]:
        return set()
    noisy = {fact for fact, courses in survey.courses.items() if courses[0] != courses[-1]}
    moving = sum(len(courses[0]) > 1 for courses in survey.courses.values())
    return noisy if 3 * len(noisy) <= max(moving, 6) else set()


def constant_of(survey: Survey, fact: str) -> Value | None:
    """The value that it had throughout, on every seed."""
    first, *others = survey.of(fact)
    if any(course != first for course in others) or [step for step, _ in first] not in ([], [0]):
        return None
    return first[0][1] if first else 0
