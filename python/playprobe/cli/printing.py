"""Results as plain text on standard output."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playprobe.report import PAGE_FILE

if TYPE_CHECKING:
    from playprobe.jobs.bench import Bench
    from playprobe.jobs.compare import Comparison
    from playprobe.jobs.demo import Demo
    from playprobe.jobs.doctor import Diagnosis
    from playprobe.jobs.play import Played
    from playprobe.jobs.profile import Profile
    from playprobe.jobs.protocol import Protocol
    from playprobe.jobs.reach import Reached
    from playprobe.jobs.replay import Replay
    from playprobe.jobs.scenario_run import ScenarioResult
    from playprobe.jobs.train import Training
    from playprobe.jobs.upkeep import Edits
    from playprobe.report import Finding, Report

_SUMMARY_WIDTH = 72
_NAMES_SHOWN = 8


def plain(text: str) -> str:
    """A game's words must not move the cursor, or defeat the terminal's encoding."""
    printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    return printable.encode(encoding, "backslashreplace").decode(encoding)


def say(line: str = "") -> None:
    with suppress(BrokenPipeError):  # `| head` must not change the exit status.
        print(plain(line), flush=True)


def count(number: float, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown_file(report: Path) -> Path:
    """The page beside a report, if there is one."""
    return page if (page := report.with_name(PAGE_FILE)).is_file() else report


def finding_row(label: str, finding: "Finding") -> None:
    label = label if finding.accepted is None else "accepted"
    steps = count(finding.steps, "step")
    after = ", after another change" if finding.after_other_change else ""
    say(f"  {label:<12} {finding.id}  {finding.summary:<{_SUMMARY_WIDTH}}  {steps}{after}")


def _note_row(note: dict[str, Any]) -> None:
    verdict, text = note["verdict"].replace("_", " "), note["text"]
    if verdict in ("contradicted", "exercised"):
        text = f"{text} ({note['reason']})"
    if verdict == "contradicted":
        verdict = verdict.upper()
    steps = count(note["steps"], "step") if note["scenarios"] else ""
    say(f"  {verdict:<12} {text:<{_SUMMARY_WIDTH + 8}}  {steps}".rstrip())


def show_report(report: "Report", build: str | None = None) -> None:
    """`build` is one from the command line, which a replay has to be given too."""
    for note in report.notes:
        _note_row(note)
    findings = [finding for finding in report.findings if not finding.declared]
    for finding in findings:
        finding_row("UNDECLARED" if finding.kind == "change" else finding.kind.upper(), finding)
    if not findings:
        change = "undeclared change" if report.notes else "change"
        sought = f"{change} or new fault" if report.command == "check" else "fault"
        say(f"  No {sought} was found{' so far' if report.interrupted else ''}.")
    _show_stored(report)
    if report.known_faults:
        say("In both versions, so not counted:")
    for finding in report.known_faults:
        finding_row(finding.kind, finding)

    by_reason: dict[str, list[str]] = {}
    for mask in report.masked:
        by_reason.setdefault(mask["reason"], []).append(mask["fact"])
    for reason, facts in by_reason.items():
        say(f"Masked: {', '.join(facts)} ({reason})")
    if report.unconfirmed:
        suspects = count(len(report.unconfirmed), "suspect")
        say(f"Not confirmed, so not counted: {suspects}; see the report.")
    for notice in report.notices:
        say(f"Note: {notice}")

    metrics = report.metrics
    reached = [count(metrics["functions_reached"], "function")]
    if metrics["lines_reached"]:
        of_all = f"{metrics['lines_reached']:,} of " * ("lines" in metrics)
        reached.append(of_all + count(metrics.get("lines", metrics["lines_reached"]), "line"))
    if changed := metrics.get("changed_lines"):
        reached.append(
            f"{metrics['changed_lines_reached']} of {count(changed, 'changed line')} in functions"
        )
    if metrics["tasks"]:
        reached.append(f"{metrics['tasks_done']} of {count(metrics['tasks'], 'task')}")
    shown = shown_file(report.path)
    say(
        f"{'Interrupted. ' if report.interrupted else ''}{count(metrics['steps'], 'step')} in "
        f"{metrics['seconds']:.0f} s reached {', '.join(reached)}. Report: {shown}"
    )
    if missed := report.coverage["changed_lines_missed"]:
        places = [f"{file}:{line}" for file, lines in missed.items() for line in lines]
        more = f" and {len(places) - _NAMES_SHOWN:,} more" * (len(places) > _NAMES_SHOWN)
        say(f"Changed lines never reached: {', '.join(places[:_NAMES_SHOWN])}{more}")
    if findings:
        version = list(report.versions.values())[-1]["name"]
        first = min(findings, key=lambda finding: finding.accepted is not None)
        command = ["playprobe", "replay", str(report.path.parent / first.scenario)]
        command += ["--at", version] * bool(version) + (["--build", build] if build else [])
        say(f"To see one again: {shlex.join(command)}")


def _show_stored(report: "Report") -> None:
    stored = report.stored_scenarios
    labels = {"failed": "FAILED", "outdated": "OUTDATED", "failed_before": "FAILS ON BOTH"}
    for each in stored:
        if each["result"] in labels:
            say(f"  {labels[each['result']]:<12} {each['name']} ({each['failures'][0]})")
    if stored:
        passed = sum(each["result"] == "passed" for each in stored)
        say(f"{passed} of {count(len(stored), 'stored scenario')} passed.")
    if repairs := sum(bool(each["repair"]) for each in stored):
        folder = report.path.with_name("repairs")
        say(f"{count(repairs, 'repair')} proposed in {folder}. To apply: playprobe repair")


def show_edits(edits: "Edits") -> None:
    for file in edits.files:
        say(f"Wrote {file}")
    for message in edits.messages:
        say(message)


def show_training(training: "Training") -> None:
    show_report(training)
    marks = training.evaluation
    if training.functions:
        _show_success(training)
    else:
        tasks = f", {marks['mean_tasks']:.2f} tasks done" if "mean_tasks" in marks else ""
        say(
            f"On {count(int(marks['episodes']), 'unseen seed')}: mean return "
            f"{marks['mean_return']:.4g} (deviation {marks['return_deviation']:.3g}){tasks}."
        )
    say(f"Model, TensorBoard logs and {training.curve.name}: {training.folder}")


def _show_success(training: "Training") -> None:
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
    if weak := [each for each in training.functions if each["success"] < 0.5][:_NAMES_SHOWN]:
        say("Least reached: " + ", ".join(f"{f['function']} {f['success']:.0%}" for f in weak))


def show_comparison(comparison: "Comparison") -> None:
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
    say(f"Means with 95% intervals. Each run: {protocol.path.with_suffix('.csv')}")


def _show_result(result: "ScenarioResult", title: str) -> None:
    rate = f"  {result.passes} of {result.runs} ({result.pass_rate:.0%})" * (result.runs > 1)
    say(f"  {'passed' if result.passed else 'FAILED'}  {title}{rate}")
    for failure in result.failures:
        say(f"          {failure}")


def show_replay(replay: "Replay") -> None:
    for result in replay.results:
        _show_result(result, f"{result.name}  ({result.path})")
    passed = sum(result.passed for result in replay.results)
    say(f"{passed} passed, {len(replay.results) - passed} failed")


def show_diagnosis(diagnosis: "Diagnosis") -> None:
    say(
        diagnosis.game + (f", loaded from {diagnosis.loaded_from}" if diagnosis.loaded_from else "")
    )
    for check in diagnosis.checks:
        label = check.result.upper() if check.result == "problem" else check.result
        say(f"  {label:<8} {check.name:<11} {check.message}")
    for notice in diagnosis.notices:
        say(f"Note: {notice}")


def show_reached(reached: "Reached") -> None:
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


def show_profile(profile: "Profile") -> None:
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


def show_played(played: "Played") -> None:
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


def show_bench(bench: "Bench") -> None:
    for game in dict.fromkeys(speed.game for speed in bench.speeds):
        say(f"{f'{game} on {bench.device}':<72}{'steps/s':>15}")
        for speed in (each for each in bench.speeds if each.game == game):
            say(f"  {speed.setup:<70}{speed.steps_per_second:15,.0f}")
        for ratio in (each for each in bench.ratios if each.game == game):
            pair = f"{ratio.setup} / {ratio.against}"
            say(f"  {pair:<70}{ratio.times:14,.{0 if ratio.times >= 100 else 2}f}x")
    say(f"Each figure, ratios too, is a median over rounds. Report: {bench.path}")
