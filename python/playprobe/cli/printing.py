"""Results as plain text on standard output."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from playprobe.cli.search_report import show_report
from playprobe.cli.terminal import count, say

if TYPE_CHECKING:
    import playprobe
    from playprobe.commands.bench.protocol import Protocol
    from playprobe.commands.demo.job import Demo
    from playprobe.jobs.scenarios.scenario_run import ScenarioResult

_NAMES_SHOWN = 8
_WEAK_SUCCESS = 0.5  # Below it, the policy misses a function more often than not.


def show_edits(edits: "playprobe.Edits") -> None:
    for file in edits.files:
        say(f"Wrote {file}")
    for message in edits.messages:
        say(message)


def show_training(training: "playprobe.Training") -> None:
    show_report(training)
    marks = training.evaluation
    if training.functions:
        _show_success(training)
    elif "wins_against_random" in marks:
        say(f"On {count(int(marks['episodes']), 'unseen seed')}:")
        for seat in range(sum(name.endswith("/mean_return") for name in marks)):
            wins = marks.get(f"seat/{seat}/wins_against_random")
            say(
                f"  seat {seat}: mean return {marks[f'seat/{seat}/mean_return']:.4g} against itself"
                + ("" if wins is None else f"; wins {wins:.0%} against random play")
            )
    else:
        tasks = f", {marks['mean_tasks']:.2f} tasks done" if "mean_tasks" in marks else ""
        say(
            f"On {count(int(marks['episodes']), 'unseen seed')}: mean return "
            f"{marks['mean_return']:.4g} (deviation {marks['return_deviation']:.3g}){tasks}."
        )
    say(f"Model, TensorBoard logs and {training.curve.name}: {training.folder}")


def _show_success(training: "playprobe.Training") -> None:
    marks = training.evaluation
    seeds, limit = (
        count(int(marks["seeds"]), "unseen seed"),
        count(int(marks["step_limit"]), "step"),
    )
    say(f"Reached on {seeds}, from a reset, within {limit}, by the policy alone:")
    for label, number, end in (("hard", "hard_functions", ""), ("all", "functions", "_all")):
        rate, low, high = (marks[f"success_rate{end}{bound}"] for bound in ("", "_low", "_high"))
        if marks[number]:
            say(
                f"  {label + ', ' + count(int(marks[number]), 'function'):<22} {rate:4.0%} "
                f"({low:.0%} to {high:.0%}); random play {marks[f'random_rate{end}']:.0%}"
            )
    if weak := [each for each in training.functions if each["success"] < _WEAK_SUCCESS]:
        shown = (f"{each['function']} {each['success']:.0%}" for each in weak[:_NAMES_SHOWN])
        say(f"Least reached: {', '.join(shown)}")


def show_comparison(comparison: "playprobe.Comparison") -> None:
    for line in str(comparison).splitlines():
        say(line)
    seeds = count(comparison.standings[0].runs, "seed")
    say(f"Means over {seeds}, with 95% intervals. CSV and plots: {comparison.path.parent}")


def show_protocol(protocol: "Protocol") -> None:
    for game, methods in protocol.means.items():
        say(f"{game:<21}" + "".join(f"{method:>14}" for method in methods))
        for measure in max(methods.values(), key=len):
            cells = (f"{means.get(measure, '')!s:>14}" for means in methods.values())
            say(f"{measure.replace('_', ' '):<21}{''.join(cells)}")
        say()
    say(f"Means with 95% intervals. Each run: {protocol.csv}")


def _show_result(result: "ScenarioResult", title: str) -> None:
    rate = f"  {result.passes} of {result.runs} ({result.pass_rate:.0%})" * (result.runs > 1)
    say(f"  {'passed' if result.passed else 'FAILED'}  {title}{rate}")
    for failure in result.failures:
        say(f"          {failure}")


def show_replay(replay: "playprobe.Replay") -> None:
    played = [result for result in replay.results if result.played]
    for result in played:
        _show_result(result, f"{result.name}  ({result.path})")
    passed = sum(result.passed for result in played)
    rest = f", {len(replay.errors)} could not be played" * bool(replay.errors)
    if played:
        say(f"{passed} passed, {len(played) - passed} failed{rest}")


def show_diagnosis(diagnosis: "playprobe.Diagnosis") -> None:
    say(
        diagnosis.game + (f", loaded from {diagnosis.loaded_from}" if diagnosis.loaded_from else "")
    )
    for check in diagnosis.checks:
        label = check.result.upper() if check.result == "problem" else check.result
        say(f"  {label:<8} {check.name:<11} {check.message}")
    for notice in diagnosis.notices:
        say(f"Note: {notice}")


def show_reached(reached: "playprobe.Reached") -> None:
    for route in reached.scenarios:
        more = f" and {len(route.reaches) - 1} more" * (len(route.reaches) > 1)
        what, file = route.reaches[-1] + more, reached.path.parent / route.scenario
        say(f"  reached      {what}, in {count(route.steps, 'step')}: {file}")
    for missed in reached.not_reached[: 3 * _NAMES_SHOWN]:
        near = f" ({missed['nearest']})" * (len(reached.not_reached) == 1)
        say(f"  NOT REACHED  {missed['target']}{near}")
    for notice in reached.notices:
        say(f"Note: {notice}")
    metrics = reached.metrics
    say(
        f"{count(metrics['steps'], 'step')} in {metrics['seconds']:.0f} s reached "
        f"{metrics['targets_reached']} of {count(metrics['targets'], 'target')}. "
        f"Report: {reached.path}"
    )


def show_profile(profile: "playprobe.Profile") -> None:
    whole = profile.metrics[profile.unit]
    for title, counts in (("action", profile.by_action()), ("function", profile.by_function())):
        say(f"Share of {profile.unit}, by {title}:")
        for name, amount in counts.most_common(_NAMES_SHOWN):
            say(f"  {amount / whole:6.1%}  {name}")
    for notice in profile.notices:
        say(f"Note: {notice}")
    files = ", ".join(file.name for file in profile.files)
    steps = count(profile.metrics["steps"], "step")
    say(f"{whole:,} {profile.unit} in {steps}. In {profile.files[0].parent}: {files}")


def show_demo(demo: "Demo") -> None:
    before, after = (Path(version["name"]) for version in demo.shop.versions.values())
    say("shop is a Python game in one file. Its patch notes do not tell the whole truth.")
    say(f"Both versions are in {after.parent}.")
    say()
    say(f"$ playprobe check game.py --old {before.name} --new {after.name} --notes CHANGELOG.md")
    show_report(demo.shop)
    say()
    old, new = (version["name"] for version in demo.report.versions.values())
    game, metrics = demo.report.game, demo.explored.metrics
    say(f"{game} is a built-in cooking game. Version {new} has patch notes and planted bugs.")
    say("An agent first plays the old version, and what it learns goes into a knowledge graph.")
    say()
    say(f"$ playprobe explore {game} --at {old}" + " --agent ppo" * bool(demo.training))
    say(f"{count(metrics['steps'], 'step')} reached {metrics['functions_reached']} functions.")
    say(f"The graph had {count(demo.edges[0], 'edge')}, and now has {demo.edges[1]:,}.")
    say()
    say(f"$ playprobe check {game} --old {old} --new {new} --notes CHANGELOG.md")
    show_report(demo.report)
    say(f"The graph now has {count(demo.edges[2], 'edge')}.")
    for version, result in demo.replays.items():
        say()
        say(f"$ playprobe replay {shlex.quote(str(result.path))} --at {version}")
        _show_result(result, f"the scenario of: {result.name}")
    if demo.training:
        say()
        say(f"$ playprobe train ca2 {game} --at {new}")
        _show_success(demo.training)
    if demo.reached:
        say()
        say(f"$ playprobe reach {game} {demo.function} --at {new} --agent ca2")
        show_reached(demo.reached)
    for notice in demo.notices:
        say(f"Note: {notice}")
    say()
    say("For your own game, start with `playprobe init` in its folder.")


def show_played(played: "playprobe.Played") -> None:
    session = played.session
    for move in [] if played.on_screen or played.written else session.moves:
        say(f"> {move.action}")
        for line in move.lines:
            say(f"  {line}")
    if played.refusal:
        say(f"Stopped: {played.refusal}")
    say(
        f"{count(len(session.moves), 'step')} of {session.game} {session.version} scored "
        f"{session.score:.1f}. {session.ending or ''}".rstrip()
    )
    for path in played.written:
        say(f"Wrote {path}")


def show_bench(bench: "playprobe.Bench") -> None:
    for game in dict.fromkeys(speed.game for speed in bench.speeds):
        say(f"{f'{game} on {bench.device}':<72}{'steps/s':>15}")
        for speed in (each for each in bench.speeds if each.game == game):
            say(f"  {speed.setup:<70}{speed.steps_per_second:15,.0f}")
        for ratio in (each for each in bench.ratios if each.game == game):
            pair = f"{ratio.setup} / {ratio.against}"
            say(f"  {pair:<70}{ratio.times:14,.{0 if ratio.times >= 100 else 2}f}x")
    say(f"Each figure, ratios too, is a median over rounds. Report: {bench.path}")
