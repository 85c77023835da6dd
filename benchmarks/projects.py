"""How well `check` does on Godot, LÖVE and browser projects that have no adapter.

    ./run python benchmarks/projects.py PART FOLDER... [--out DIR]

`doctor` vets each project and times it beside its bare engine, `quiet` checks it against itself,
and `seeded` changes its rules. Finished runs are kept in --out.
docs/reference/figures.md gives the method.
"""

import argparse
import random
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bare_engines import FRAMES_IN_A_STEP, frames_per_second
from regressions import Result, kept
from tree_sitter import Node

import playprobe
from playprobe.edits.languages import BY_SUFFIX
from playprobe.engines.browser.scripts import is_minified
from playprobe.engines.projects.marks import name_of
from playprobe.engines.projects.sources import (
    Patch,
    ancestors,
    files_in,
    parsed,
    patched,
    spelling,
)

EDITS = 20
TOGETHER, FIRST_BUDGET, BUDGET = 5, 20, 60
QUIET_RUNS = 20
QUIET_STEPS = 200
_SWAPS = {"+": "-", "-": "+", "+=": "-=", "-=": "+=", "<": ">", ">": "<", "<=": ">", ">=": "<"}
# Files, functions and lines that speak of these are taken to hold no rule.
_NO_RULE = re.compile(
    r"draw|render|paint|ctx|context|canvas|graphics|sprite|quad|image|img|colou?r|font|anim"
    r"|particle|sound|audio|sfx|music|volume|pitch|menu|lang|polyfill|\blibs?\b|vendor|addons",
    re.IGNORECASE,
)
_INLINE_SCRIPT = re.compile(rb"<script>(.*?)</script>", re.DOTALL)


class Edit(NamedTuple):
    file: str
    line: int
    patch: Patch


def _script_of(file: Path) -> bytes:
    """Of a page, its scripts where they stand, and blanks for the rest."""
    content = file.read_bytes()
    if file.suffix != ".html":
        return b"" if is_minified(file, content) else content
    blank = bytearray(re.sub(rb"[^\n]", b" ", content))
    for found in _INLINE_SCRIPT.finditer(content):
        blank[slice(*found.span(1))] = found[1]
    return bytes(blank)


def _leaves(node: Node) -> list[Node]:
    return [leaf for child in node.children for leaf in _leaves(child)] or [node]


def _changed(token: Node) -> str | None:
    text, holder = spelling(token), token.parent.type if token.parent else ""
    if token.type in ("number", "integer", "float") and re.fullmatch(r"\d+(\.\d+)?", text):
        return str(2 * float(text) or 1.0) if "." in text else str(2 * int(text) or 1)
    return _SWAPS.get(text) if holder.startswith(("binary", "augmented")) else None


def possible_edits(project: Path) -> list[Edit]:
    edits = []
    for file in files_in(project, (".gd", ".lua", ".js", ".html")):
        name, content = file.relative_to(project).as_posix(), _script_of(file)
        language, lines = BY_SUFFIX.get(file.suffix, BY_SUFFIX[".js"]), content.split(b"\n")
        for token in _leaves(parsed(content, language)):
            if text := _changed(token):
                row = token.start_point.row
                outer = (name_of(n) for n in ancestors(token) if n.type in language.functions)
                if not _NO_RULE.search(" ".join([name, *outer, lines[row].decode("latin-1")])):
                    edits.append(Edit(name, row + 1, Patch(*token.byte_range, text)))
    return edits


def _subtracts_text(project: Path, edit: Edit) -> bool:
    """Which may not even compile, and would be too easy to find."""
    content = (project / edit.file).read_bytes()
    beside = content[: edit.patch[0]].rstrip()[-1:] + content[edit.patch[1] :].lstrip()[:1]
    return edit.patch[2] == "-" and any(quote in beside for quote in b"'\"")


def _check(old: Path, new: Path, **options: Any) -> Result:
    with tempfile.TemporaryDirectory() as work:
        try:
            folders = {"out": Path(work, "out"), "state": Path(work, "state")}
            report = playprobe.check(new, old, new, html=False, **folders, **options)
        except playprobe.PlayprobeError as error:
            return {"status": 2, "named": [], "findings": [str(error)], "metrics": {}}
    blamed = {edit for finding in report.findings for edit in finding.edits}
    return {
        "status": report.status,
        "named": [[each["file"], each["line"]] for each in report.edits if each["id"] in blamed],
        "findings": [finding.summary for finding in report.findings] + report.notices,
        "statuses": [each["status"] for each in report.edits],
        "metrics": report.metrics,
    }


def _check_edits(project: Path, edits: list[Edit], budget: float, jobs: int) -> Result:
    with tempfile.TemporaryDirectory() as work:
        new = shutil.copytree(project, Path(work, project.name))
        for file in {edit.file for edit in edits}:
            patches = [edit.patch for edit in edits if edit.file == file]
            (new / file).write_bytes(patched((new / file).read_bytes(), patches))
        return _check(project, new, budget=budget, jobs=jobs) | {"seeded": edits}


def seeded(project: Path, options: argparse.Namespace) -> str:
    """First in updates of several edits, with a short budget. Each that is left is then alone."""
    skipped = tuple(options.skip)
    candidates = [edit for edit in possible_edits(project) if not edit.file.startswith(skipped)]
    random.Random(project.name).shuffle(candidates)
    one_to_a_line = {edit[:2]: edit for edit in candidates}.values()
    edits = [edit for edit in one_to_a_line if not _subtracts_text(project, edit)][:EDITS]

    def missed(own: list[Edit], budget: float) -> list[Edit]:
        file = options.out / project.name / f"seeded-{edits.index(own[0])}-{budget}s.json"
        run = kept(file, _check_edits, project, own, budget, options.jobs)
        return [edit for edit in own if [edit.file, edit.line] not in run["named"]]

    updates = (edits[first : first + TOGETHER] for first in range(0, len(edits), TOGETHER))
    left = [edit for own in updates for edit in missed(own, FIRST_BUDGET)]
    result = f"of {len(edits)} edits, {len(edits) - len(left)} named in updates of {TOGETHER}"
    if options.first_only:
        return result
    return f"{result}, and {sum(not missed([edit], BUDGET) for edit in left)} more alone"


def quiet(project: Path, options: argparse.Namespace) -> str:
    short = {"steps": QUIET_STEPS, "max_episode_steps": 100, "jobs": options.jobs}
    runs = [
        kept(
            options.out / project.name / f"quiet-{seed}.json",
            partial(_check, project, project, **short, seed=seed),
        )
        for seed in range(options.runs)
    ]
    return f"{sum(run['status'] != 0 for run in runs)} alarms in {len(runs)} runs"


def doctor(project: Path, options: argparse.Namespace) -> str:
    def diagnose() -> Result:
        seen = playprobe.doctor(project)
        return {
            "problems": [check.message for check in seen.checks if check.result == "problem"],
            "ours": FRAMES_IN_A_STEP * seen.metrics["steps_per_second"],
            "drawn": frames_per_second(project, draws=True),
            "undrawn": frames_per_second(project, draws=False),
        }

    run = kept(options.out / project.name / "doctor.json", diagnose)
    ratios = (f"{run['ours'] / run[bare]:.2f} of {bare}" for bare in ("drawn", "undrawn"))
    return f"{'; '.join(run['problems']) or 'passes'}, {run['ours']} frames/s, {', '.join(ratios)}"


def main() -> None:
    parts = {part.__name__: part for part in (doctor, quiet, seeded)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("projects", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, default=Path("build/projects"))
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--skip", nargs="+", default=[], metavar="PATH", help="libraries in it")
    parser.add_argument("--first-only", action="store_true", help="check no edit alone")
    parser.add_argument("--runs", type=int, default=QUIET_RUNS, help="against itself")
    options = parser.parse_args()
    for project in options.projects:
        print(f"{project.name}: {parts[options.part](project.resolve(), options)}", flush=True)


if __name__ == "__main__":
    main()
