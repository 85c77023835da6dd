"""The `playprobe` command as a script sees it: status, output, and what it leaves behind."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import playprobe
from playprobe.files.out_folder import OutFolder

CHECK = ("check", "game.py", "--old", "old", "--new", "new")
BACKWARDS = ("check", "game.py", "--old", "new", "--new", "old")


def workers_in(folder):
    """The processes whose working folder lies in this one."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if link.readlink().is_relative_to(folder):
                found.append(link.parent.name)
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_check_prints_findings_and_writes_the_report_of_the_contract(project):
    project.write(
        both={"step": 'print("noise"); print("noise", file=sys.stderr)'},
        new={"PRICE = 20": "PRICE = 15"},
    )
    done = project.run(*CHECK, "--steps", 10_000, "--out", "result")
    assert (done.returncode, done.stderr) == (1, "")
    assert "UNDECLARED" in done.stdout
    assert "`sell`: gold 15, was 20" in done.stdout
    assert "noise" not in done.stdout

    report = json.loads(Path("result/report.json").read_text())
    [finding] = report["findings"]
    assert (report["schema"], report["notes"]) == (1, [])
    assert {"id", "kind", "declared", "summary", "scenario", "steps"} <= finding.keys()
    assert report["metrics"]["functions_reached"] == 4
    assert project.run("replay", Path("result", finding["scenario"]), "--at", "old").returncode == 0
    assert project.run("replay", "result", "--at", "new").returncode == 1


def test_progress_shows_on_a_terminal(project):
    project.write()
    ours, theirs = pty.openpty()
    process = project.start(
        *CHECK, "--budget", 2, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    assert b"searching" in shown
    assert "\x1b" not in process.communicate()[0]
    assert process.returncode == 0


def test_verbose_logs_rounds_to_standard_error(project):
    project.write()
    done = project.run(*CHECK, "--steps", 1000, "--verbose")
    assert "round 0" in done.stderr
    assert "round 0" not in done.stdout


def test_a_games_text_cannot_drive_the_terminal(project):
    project.write(new={"Sold.": r"\x1b[2JSold."})
    done = project.run(*CHECK, "--steps", 10_000)
    assert r"\x1b[2JSold." in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "edits", "words"),
    [
        (("check", "gone.py", "--old", "old", "--new", "new"), {}, "there is no GAME file gone.py"),
        (("check", "game.py", "--old", "older", "--new", "new"), {}, "older"),
        (("check", "game.py", "--new", "new"), {}, "--old is missing"),
        (("check", "kitchen", "--old", "1", "--new", "9"), {}, "9"),
        ((*CHECK, "--notes", "gone.md"), {}, "cannot read the notes gone.md"),
        ((*CHECK, "--out", "new/game.py"), {}, "give another --out"),
        ((*CHECK, "--budget", "0"), {}, "--budget"),
        (CHECK, {"def facts": "def state"}, "version new: Game() returned a Game without facts"),
        (BACKWARDS, {"def sell(self):": "def sell(self)"}, "SyntaxError"),
        (BACKWARDS, {"START_GOLD = 0": "os._exit(1)"}, "did not load"),
        (CHECK, {"facts": "self.missing"}, "AttributeError"),
        (("replay", "new/game.py"), {}, "game.py"),
        (("replay", "old"), {}, "no scenario"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(project, arguments, edits, words):
    project.write(new=edits)
    done = project.run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("playprobe: ")
    assert words in done.stderr
    assert "bug in playprobe" not in done.stderr


def test_an_adapters_own_exception_is_status_2_and_the_games_is_a_finding(project):
    project.write(new={"sell": "{}[0]"})
    adapter = "import game\nclass Game(game.Game):\n    def step(self, action):\n        {}\n"
    arguments = ("check", "adapter.py", *CHECK[2:], "--steps", 10_000)
    Path("adapter.py").write_text(adapter.format("return super().step(action)"))
    assert project.run(*arguments).returncode == 1
    Path("adapter.py").write_text(adapter.format("return super().step(action.nonsense)"))
    done = project.run(*arguments)
    assert done.returncode == 2
    assert "adapter.py" in done.stderr


def test_an_editable_install_of_the_new_version_cannot_stand_in_for_the_old(project):
    project.write(new={"PRICE = 20": "PRICE = 15"})
    Path("adapter.py").write_text("from game import Game\n")
    # An editable install is a finder or a path that is set before anything else runs.
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(
        "import importlib.util, sys\n"
        "class Finder:\n"
        "    def find_spec(self, name, path=None, target=None):\n"
        "        if name == 'game':\n"
        f"            file = '{project.folder}/new/game.py'\n"
        "            return importlib.util.spec_from_file_location(name, file)\n"
        "sys.meta_path.insert(0, Finder())\n"
    )
    env = os.environ | {"PYTHONPATH": str(project.folder / "site")}
    done = project.run("check", "adapter.py", *CHECK[2:], "--steps", 10_000, env=env)
    assert done.returncode == 1
    assert "gold 15, was 20" in done.stdout


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_if_it_can_the_report_so_far(project, stop):
    scratch, sold = project.folder / "scratch", project.folder / "sold"
    scratch.mkdir()
    helper = f"subprocess.Popen([{sys.executable!r}, '-c', 'import time; time.sleep(600)'])"
    # Selling this often takes the search, not just the vetting before it.
    counted = f"SALES.append(1)\nif len(SALES) == 3000: Path({str(sold)!r}).touch()"
    both = {
        "START_GOLD = 0": f"START_GOLD = 0\nSALES = []\nimport subprocess\n{helper}",
        "sell": counted,
    }
    project.write(both=both, new={"PRICE = 20": "PRICE = 15"})
    process = project.start(*CHECK, "--budget", 600, env=os.environ | {"TMPDIR": str(scratch)})
    wait_until(sold.exists)
    assert workers_in(scratch)
    process.send_signal(stop)
    out, _ = process.communicate()
    wait_until(lambda: not workers_in(scratch))
    if stop != signal.SIGKILL:
        report = json.loads(Path("playprobe-out/report.json").read_text())
        assert (process.returncode, report["interrupted"], len(report["findings"])) == (1, True, 1)
        assert "Interrupted" in out
        assert not list(scratch.iterdir())


def test_the_demo_shows_the_whole_chain(project):
    earlier = OutFolder(Path("playprobe-out"), "check")
    of_a_check = earlier.path / earlier.add("scenarios/change-1.yaml", "game: game.py")
    earlier.commit()
    done = project.run("demo", "--steps", 100_000)
    assert done.returncode == 0 and of_a_check.exists()
    shop = done.stdout.partition("kitchen is a built-in")[0]
    assert all(label in shop for label in ("confirmed", "CONTRADICTED", "CRASH", "not reached"))
    assert re.search(r"UNDECLARED +\w+ +game\.py:4 +`sell pie`: gold", shop)
    assert "INVARIANT" in done.stdout
    assert "passed" in done.stdout
    assert "FAILED" in done.stdout
    [scenario] = Path("playprobe-out/reach/scenarios").iterdir()
    assert playprobe.replay(scenario, "4").status == 0
    assert playprobe.replay(scenario, "3").status == 1


@pytest.mark.parametrize(
    ("game", "old", "new"), [("kitchen", "2", "3"), ("kitchen:keys", "3", "4")]
)
def test_every_scenario_of_a_built_in_passes_and_fails_as_promised(project, game, old, new):
    report = playprobe.check(game, old, new, steps=400_000, jobs=2)
    assert {"crash", "invariant", "change"} <= {finding.kind for finding in report.findings} | {
        fault.kind for fault in report.known_faults
    }
    assert playprobe.replay("playprobe-out/scenarios", old).status == 0
    assert not any(
        result.passed for result in playprobe.replay("playprobe-out/scenarios", new).results
    )
    for version in (old, new):
        assert not any(
            r.passed for r in playprobe.replay("playprobe-out/known-faults", version).results
        )


def test_a_class_defined_in_a_script_can_be_explored(project):
    script = (
        "import playprobe\n"
        "class Game:\n"
        "    actions = ['up']\n"
        "    def reset(self, seed): self.height = 0\n"
        "    def step(self, action): self.height += 1; assert self.height < 5\n"
        "    def facts(self): return {'height': self.height}\n"
        "report = playprobe.explore(Game, steps=100)\n"
        "print(report.findings[0].steps, playprobe.replay('playprobe-out', game=Game).status)\n"
    )
    Path("script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert done.stdout == "5 1\n", done.stderr


def test_a_gymnasium_environment_needs_no_adapter(project):
    report = playprobe.explore("gym:Taxi", steps=5000)
    assert (report.status, report.masked) == (0, [])
    assert "TaxiEnv.step" in str(report.coverage["functions"])
