"""The options and the output of `playtest`."""

from argparse import ArgumentParser
from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING

from playprobe.cli.adding import OFF, ON, REPEATABLE, add
from playprobe.cli.search_report import finding_row, shown_file
from playprobe.cli.terminal import count, say
from playprobe.options.limits import PLAYERS

if TYPE_CHECKING:
    from playprobe.commands.playtest.result import Playtest

_SHOWN = 6
_STOPS = {
    "turns": "",
    "budget": "",
    "ending": ", and then the game ended",
    "error": ", and stopped at an error",
    "interrupted": ", and was interrupted",
}


def add_options(parser: ArgumentParser) -> None:
    add(parser, "game GAME", "the same as --game", nargs="?")
    add(parser, "--game GAME", "such as night-ferry or exec:advent", dest="game_option")
    add(parser, "--turns N", "at most (default: 20)")
    add(parser, "--player-name NAME", "default: Alex")
    add(parser, "--stop-on-error", "at the first, with status 1", **ON)
    add(parser, "--player", "default: llm if there is one", choices=PLAYERS)
    add(parser, "--steer", "aim at the beats not yet hit", **ON)
    add(parser, "--restart", "begin a new game after an ending (default: with no model)", **ON)
    add(parser, "--no-restart", "stop at the first ending", dest="restart", **OFF)
    add(parser, "--first-input TEXT", "sent first in a game; repeatable", **REPEATABLE)
    add(parser, "--seed N", "of the game and the player (default: 0)")
    add(
        parser,
        "--budget SECONDS",
        "for shrinking (default: 60); with no --turns or model, for play too",
    )
    add(parser, "--recording DIR", "of the LLM's replies (default: recording in --out)")
    for kind, rate in (("direct", 0.05), ("nonsense", 0.03), ("repeat", 0.03)):
        add(parser, f"--{kind}-rate SHARE", f"of edge cases (default: {rate})")


def add_replay_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("text games")
    add(group, "--repeat N", "play each on N seeds, for a pass rate")
    add(group, "--min-pass-rate SHARE", "needed to pass (default: 1)")
    add(group, "--recording DIR", "the LLM's replies: played from, or with --llm added to")


def show_playtest(result: "Playtest") -> None:
    metrics = result.metrics
    say(
        f"Played {metrics['steps']:,} of {count(metrics['turns'], 'turn')}{_STOPS[result.stopped]}."
    )
    if "beats_hit" in metrics:
        hit = "; ".join(f"{each['beat']} (turn {each['turn']})" for each in result.beats[:_SHOWN])
        say(f"Beats hit: {metrics['beats_hit']}{'. ' * bool(hit)}{hit}")
    if result.chapters:
        way = " > ".join(each["chapter"] for each in result.chapters[: 2 * _SHOWN])
        say(f"Chapters advanced: {metrics['chapters_advanced']}. {way}")
    _show_reach(result)
    parts = ", ".join(f"{n} {mean:.2f}" for n, mean in result.scores.items() if n != "composite")
    if result.scores:
        say(f"Score: {result.scores['composite']:.2f} ({parts})")
    _show_agents(result)
    causes = len({each["scenario"] or each["message"] for each in result.errors})
    say(
        f"Errors: {len(result.errors):,}"
        + f", from {count(causes, 'cause')}" * (causes < len(result.errors))
    )
    for finding in result.findings:
        finding_row(finding.kind.upper(), finding)
    found = {finding.scenario for finding in result.findings}
    others = [each for each in result.errors if each["scenario"] not in found]
    firsts = {each["message"]: each for each in reversed(others)}
    for message, times in Counter(each["message"] for each in others).most_common(_SHOWN):
        first = firsts[message]
        more = f" and {times - 1:,} more" * (times > 1)
        file = f" ({result.path.parent / first['scenario']})" if first["scenario"] else ""
        say(f"  turn {first['turn']}{more}: {message}{file}")
    for _, alike in groupby(result.symptoms, lambda each: each.name):
        for symptom in alike:
            say(f"Symptom: {symptom.name.replace('_', ' ')} ({symptom.evidence})")
        say(f"  Likely cause: {symptom.likely_cause}. {symptom.fix}.")
    if result.got_nowhere:
        say(f"Play got nowhere: {result.got_nowhere}.")
    for notice in result.notices:
        say(f"Note: {notice}")
    say(f"Report: {shown_file(result.path)}")
    if result.findings:
        say(f"To see one again: {result.replay_command}")


def _show_reach(result: "Playtest") -> None:
    metrics = result.metrics
    if "knots" in metrics:
        knots, endings = count(metrics["knots"], "knot"), count(metrics["endings"], "ending")
        reached = metrics["knots_reached"], metrics["endings_reached"]
        say(f"Reached {reached[0]} of {knots}, and {reached[1]} of {endings}.")
    elif "endings_reached" in metrics:
        places = count(metrics["places_reached"], "place")
        refused = (
            f" {metrics['refused']:.0%} of inputs were refused." if "refused" in metrics else ""
        )
        say(f"Reached {places} and {count(metrics['endings_reached'], 'ending')}.{refused}")
    if missed := [f"{each['kind']} {each['name']}" for each in result.unreached]:
        more = f"; and {len(missed) - _SHOWN} more" * (len(missed) > _SHOWN)
        say(f"Never reached: {'; '.join(missed[:_SHOWN])}{more}")


def _show_agents(result: "Playtest") -> None:
    if result.agents:
        say("Agent                  calls  seconds  parsed  tokens in     out  retries")
    for role, own in result.agents.items():
        seconds = "" if own["mean_seconds"] is None else f"{own['mean_seconds']:.1f}"
        parsed = "" if own["parse_rate"] is None else f"{own['parse_rate']:.0%}"
        say(
            f"  {role:<20}{own['calls']:>6}{seconds:>9}{parsed:>8}{own['prompt_tokens']:>11,}"
            f"{own['reply_tokens']:>8,}{own['retries']:>9}"
        )
