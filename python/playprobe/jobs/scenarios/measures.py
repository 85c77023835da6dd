"""Holds a version against what a scenario asks of its speed, its memory and its balance."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from playprobe import _core
from playprobe.agents.choice import choose_agent
from playprobe.formats.release_terms import Balance
from playprobe.formats.scenario import Scenario
from playprobe.options.groups import DEFAULT_AGENT, AgentOptions
from playprobe.versions.workspace.subject import Subject


def unmet_measures(
    scenario: Scenario,
    timed: Iterable[tuple[_core.Script, float]],
    subject: Subject,
    options: _core.JobOptions,
    control: _core.Control,
) -> Iterator[str]:
    for script, most in timed:
        seconds = _core.seconds_of_last_step(subject, script, options, control)
        step = f"step {len(script.actions)}"
        if seconds is None:
            yield f"{step} ends in a fault, so it cannot be timed"
        elif 1000 * seconds > most:
            yield f"{step} takes {1000 * seconds:.3g} ms, expected at most {most:g}"
    if memory := scenario.memory:
        grown = _core.growth_in(subject, scenario.seed, memory.steps, options, control)
        if grown > memory.at_most_mb:
            yield f"memory grows by {grown:.0f} MB, expected at most {memory.at_most_mb:g}"
    if terms := scenario.balance:
        value = _statistic(terms, scenario.seed, subject, options, control)
        what = f"`{terms.statistic}` of {terms.blocks * terms.matches:,} matches"
        if value is None:
            yield f"{what} has no value: no match had that seat, task or first action"
        elif terms.at_least is not None and value < terms.at_least:
            yield f"{what} is {value:.4g}, expected at least {terms.at_least:g}"
        elif terms.at_most is not None and value > terms.at_most:
            yield f"{what} is {value:.4g}, expected at most {terms.at_most:g}"


def _statistic(
    terms: Balance, seed: int, subject: Subject, options: _core.JobOptions, control: _core.Control
) -> float | None:
    skill, kind = _core.Skill.__members__, _core.StatisticKind.__members__
    effort = (terms.practice or 0, terms.simulations or 0)
    lineup = _core.Lineup(skill[terms.players], seed, terms.matches, *effort)
    statistic = _core.Statistic(kind[terms.statistic], terms.seat, terms.of or "")
    options.max_episode_steps = terms.max_episode_steps or options.max_episode_steps
    model = Path(terms.model) if terms.model else None
    with choose_agent(AgentOptions(agent=terms.agent or DEFAULT_AGENT, model=model)) as agent:
        agent.apply(options, subject.game)
        test = _core.BalanceTest(lineup, terms.blocks, statistic)
        return _core.statistic_in(subject, test, options, control)
