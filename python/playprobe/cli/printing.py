"""Results as plain text on standard output."""

import shlex
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playprobe.jobs.bench import Bench
    from playprobe.jobs.compare import Comparison
    from playprobe.jobs.demo import Demo
    from playprobe.jobs.doctor import Diagnosis
    from playprobe.jobs.play import Played
    from playprobe.jobs.replay import Replay, ScenarioResult
    from playprobe.jobs.train import Training
    from playprobe.report import Finding, Report

_SUMMARY_WIDTH = 72


def plain(text: str) -> str:
    """A game's words must not move the cursor, or defeat the terminal's encoding."""
    printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    return printable.encode(encoding, "backslashreplace").decode(encoding)


def _say(line: str = "") -> None:
    with suppress(BrokenPipeError):  # `| head` must not change the exit status.
        print(plain(line), flush=True)


def _count(number: float, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _row(label: str, finding: "Finding") -> None:
    steps = _count(finding.steps, "step")
    after = ", after another change" if finding.after_other_change else ""
    _say(f"  {label:<11} {finding.id}  {finding.summary:<{_SUMMARY_WIDTH}}  {steps}{after}")


def show_report(report: "Report") -> None:
    for finding in report.findings:
        _row("UNDECLARED" if finding.kind == "change" else finding.kind.upper(), finding)
    if not report.findings:
        sought = "change or new fault" if report.command == "check" else "fault"
        _say(f"  No {sought} was found{' so far' if report.interrupted else ''}.")
    if report.known_faults:
        _say("In both versions, so not counted:")
    for finding in report.known_faults:
        _row(finding.kind, finding)

    by_reason: dict[str, list[str]] = {}
    for mask in report.masked:
        by_reason.setdefault(mask["reason"], []).append(mask["fact"])
    for reason, facts in by_reason.items():
        _say(f"Masked: {', '.join(facts)} ({reason})")
    if report.unconfirmed:
        suspects = _count(len(report.unconfirmed), "suspect")
        _say(f"Not confirmed, so not counted: {suspects}; see the report.")
    for notice in report.notices:
        _say(f"Note: {notice}")

    metrics = report.metrics
    reached = [_count(metrics["functions_reached"], "function")]
    if metrics["lines_reached"]:
        reached.append(_count(metrics["lines_reached"], "line"))
    if metrics["tasks"]:
        reached.append(f"{metrics['tasks_done']} of {_count(metrics['tasks'], 'task')}")
    _say(
        f"{'Interrupted. ' if report.interrupted else ''}{_count(metrics['steps'], 'step')} in "
        f"{metrics['seconds']:.0f} s reached {', '.join(reached)}. Report: {report.path}"
    )
    if report.findings:
        version = list(report.versions.values())[-1]["name"]
        command = ["playprobe", "replay", str(report.path.parent / report.findings[0].scenario)]
        _say(f"To see one again: {shlex.join(command + ['--at', version] * bool(version))}")


def show_training(training: "Training") -> None:
    show_report(training)
    marks = training.evaluation
    tasks = f", {marks['mean_tasks']:.2f} tasks done" if "mean_tasks" in marks else ""
    _say(
        f"On {_count(int(marks['episodes']), 'unseen seed')}: mean return "
        f"{marks['mean_return']:.4g} (deviation {marks['return_deviation']:.3g}){tasks}."
    )
    _say(f"Model, TensorBoard logs and {training.curve.name}: {training.folder}")


def show_comparison(comparison: "Comparison") -> None:
    for line in str(comparison).splitlines():
        _say(line)
    seeds = _count(comparison.standings[0].runs, "seed")
    _say(f"Means over {seeds}, with 95% intervals. CSV and plots: {comparison.path.parent}")


def _show_result(result: "ScenarioResult", title: str) -> None:
    _say(f"  {'passed' if result.passed else 'FAILED'}  {title}")
    for failure in result.failures:
        _say(f"          {failure}")


def show_replay(replay: "Replay") -> None:
    for result in replay.results:
        _show_result(result, f"{result.name}  ({result.path})")
    passed = sum(result.passed for result in replay.results)
    _say(f"{passed} passed, {len(replay.results) - passed} failed")


def show_diagnosis(diagnosis: "Diagnosis") -> None:
    _say(
        diagnosis.game + (f", loaded from {diagnosis.loaded_from}" if diagnosis.loaded_from else "")
    )
    for check in diagnosis.checks:
        label = check.result.upper() if check.result == "problem" else check.result
        _say(f"  {label:<8} {check.name:<11} {check.message}")
    for notice in diagnosis.notices:
        _say(f"Note: {notice}")


def show_demo(demo: "Demo") -> None:
    old, new = (version["name"] for version in demo.report.versions.values())
    _say(f"$ playprobe check {demo.report.game} --old {old} --new {new}")
    show_report(demo.report)
    for version, result in demo.replays.items():
        _say()
        _say(f"$ playprobe replay {shlex.quote(str(result.path))} --at {version}")
        _show_result(result, result.name)


def show_played(played: "Played") -> None:
    session = played.session
    for move in [] if played.on_screen or played.written else session.moves:
        _say(f"> {move.action}")
        for line in move.lines:
            _say(f"  {line}")
    if played.refusal:
        _say(f"Stopped: {played.refusal}")
    _say(
        f"{_count(len(session.moves), 'step')} of {session.game} {session.version} scored "
        f"{session.score:.1f}. {session.ending or ''}".rstrip()
    )
    for path in played.written:
        _say(f"Wrote {path}")


def show_bench(bench: "Bench") -> None:
    for game in dict.fromkeys(speed.game for speed in bench.speeds):
        _say(f"{f'{game} on {bench.device}':<72}{'steps/s':>15}")
        for speed in (each for each in bench.speeds if each.game == game):
            _say(f"  {speed.setup:<70}{speed.steps_per_second:15,.0f}")
        for ratio in (each for each in bench.ratios if each.game == game):
            pair = f"{ratio.setup} / {ratio.against}"
            _say(f"  {pair:<70}{ratio.times:14,.{0 if ratio.times >= 100 else 2}f}x")
    _say(f"Each figure, ratios too, is a median over rounds. Report: {bench.path}")
