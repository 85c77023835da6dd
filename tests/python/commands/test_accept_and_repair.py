"""What a team commits: accepted findings, stored scenarios, the starters; and pytest."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError
from playprobe.cli.search_report import show_report
from playprobe.formats.accepted import read_accepted

PRICE = {"SWORD_PRICE = 20": "SWORD_PRICE = 25"}
NOTE = "- A sword now sells for 25 gold instead of 20.\n"
WAY = ("chop", "chop", "chop", "make pick", "mine", "mine", "make sword")
SELLING = (
    "\ufeff# Écrit à la main.\r\nname: Selling\r\ngame: game.py\r\nturns:\r\n"
    + "".join(f"  - input: {action}\r\n" for action in WAY)
    + "  - input: sell\r\n    expect:\r\n      facts: {gold: 20, swords: 0}  # The price.\r\n"
)


def store(text=SELLING, name="stored/selling.yaml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return Path(name)


def check(project, new, notes=None, **options):
    project.write(new=new)
    Path("notes.md").write_text(notes or "- Quieter music.\n")
    options = {"steps": 20_000, "jobs": 2, "html": False, "notes": "notes.md"} | options
    return playprobe.check("game.py", "old", "new", **options)


def test_an_error_replaces_the_last_runs_result_for_the_pipeline(project):
    assert check(project, {}, steps=100).status == 0
    with pytest.raises(PlayprobeError):
        playprobe.check("game.py", "old", "gone")
    assert 'errors="1"' in Path("playprobe-out/junit.xml").read_text()
    assert "gone" in Path("playprobe-out/summary.md").read_text()


def test_an_accepted_finding_is_reported_and_fails_nothing(project):
    [finding] = check(project, PRICE).findings
    file = Path("playprobe-accepted.yaml")
    file.write_text("# Ours.\naccepted:\n  001e10: Long ago  # Ask first.\n")
    with pytest.raises(PlayprobeError, match=f"no finding abcdef. It has {finding.id}"):
        playprobe.accept("abcdef")
    assert project.run("accept", finding.id, "--reason", "Balance: final").returncode == 0
    assert "# Ours." in file.read_text() and "# Ask first." in file.read_text()
    report = check(project, PRICE)
    assert (report.status, report.findings[0].accepted[:14]) == (0, "Balance: final")
    assert any("not found in this run: 001e10." in notice for notice in report.notices)
    assert check(project, PRICE | {"self.ore += 1": "self.ore += 2"}).status == 1


def test_the_replay_that_is_offered_is_of_a_finding_that_fails_the_run(project, capsys):
    report = check(project, PRICE | {"self.ore += 1": "self.ore += 2"})
    first, second = (each for each in report.findings if each.kind == "change")
    show_report(replace(report, findings=[replace(first, accepted="Meant"), second]))
    assert second.scenario in capsys.readouterr().out.splitlines()[-1]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("accepted:\n  the crash: fine\n", ":2: `the crash` is no id"),
        ("format: 2\nwhatever: 1\n", "upgrade playprobe"),
        ("acepted: []\n", "Did you mean `accepted`"),
    ],
)
def test_a_broken_file_of_accepted_findings_is_refused(project, text, problem):
    with pytest.raises(PlayprobeError, match=problem):
        read_accepted(store(text))


def test_a_declared_change_gets_a_repair_that_is_applied_only_on_request(project):
    file = store()
    check(project, PRICE, NOTE, scenarios="stored")  # The next run writes the same repair again.
    report = check(project, PRICE, NOTE, scenarios="stored")
    [entry] = report.stored_scenarios
    assert (report.status, entry["result"]) == (1, "outdated")
    assert entry["declared_by"] == [finding.id for finding in report.findings]
    assert file.read_bytes().decode() == SELLING
    store(SELLING + "# Edited since.\r\n")
    with pytest.raises(PlayprobeError, match="edited since"):
        playprobe.repair()
    store()
    assert project.run("repair", "Selling").returncode == 0
    assert file.read_bytes().decode() == SELLING.replace("gold: 20", "gold: 25")
    assert check(project, PRICE, NOTE, scenarios="stored").status == 0


def test_a_stored_scenario_inside_the_out_folder_outlives_the_report(project):
    file = store(name="scenarios/level-1.yaml")
    check(project, PRICE, scenarios="scenarios", out=".", steps=60)
    check(project, PRICE, out=".", steps=60)
    assert file.exists()


def test_a_report_that_could_not_be_replaced_keeps_its_scenarios(project, monkeypatch):
    report = check(project, PRICE)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("playprobe.formats.report.as_json", lambda *_: sys.exit())
        check(project, {})
    assert (report.path.parent / report.findings[0].scenario).exists()
    check(project, {})
    assert not (report.path.parent / report.findings[0].scenario).exists()


@pytest.mark.parametrize(
    ("edits", "notes"), [(PRICE, None), (PRICE | {"self.swords += 1": "self.swords += 2"}, NOTE)]
)
def test_an_undeclared_change_gets_no_repair(project, edits, notes):
    store()
    report = check(project, edits, notes, scenarios="stored", fail_on="scenario")
    assert [(e["result"], e["repair"]) for e in report.stored_scenarios] == [("failed", None)]
    assert report.status == 1 and playprobe.repair().files == []


def test_a_stored_scenario_leads_the_search_and_counts_if_it_fails_on_both(project):
    store(SELLING.replace("gold: 20", "gold: 7"))
    assert not check(project, PRICE, steps=60, graph=False).findings
    report = check(project, PRICE, scenarios="stored", steps=60, graph=False, fail_on="scenario")
    assert [each["result"] for each in report.stored_scenarios] == ["failed_before"]
    assert [d["new"] for finding in report.findings for d in finding.differences] == [25]
    assert report.status == 1
    store(SELLING.replace("swords: 0", "sords: 0"))
    report = check(project, {}, scenarios="stored", steps=60, graph=False)
    assert report.status == 2 and "never shown a fact called 'sords'" in report.notices[0]
    store(SELLING.replace("game.py", "other.py"))
    with pytest.raises(PlayprobeError, match=r"no scenario under --scenarios is of game\.py"):
        check(project, PRICE, scenarios="stored")


def test_pytest_collects_scenarios(project):
    project.write(new=PRICE)
    store()
    store(name="tests/price.scenario.yaml")
    store("not: a scenario\n", "tests/other.yaml")
    Path("pytest.ini").write_text("[pytest]\nplayprobe_scenarios = stored\n")

    def run(at):
        command = [sys.executable, "-m", "pytest", "-q", f"--playprobe-at={at}"]
        return subprocess.run(command, capture_output=True, text=True).stdout

    assert "2 passed" in run("old")
    assert "2 failed" in (printed := run("new")) and "gold is 25, expected 20" in printed
    store("game: game.py\nturn: []\n")
    assert "selling.yaml:2: unknown key `turn`" in run("old")


@pytest.mark.parametrize("kind", ["python", "c"])
def test_a_starter_runs_as_it_is_and_finds_an_edit(project, kind):
    [adapter] = (file for file in playprobe.init(kind).files if "adapter" in file.name)
    for command in ("init -q", "add .", "-c user.name=A -c user.email=a@localhost commit -qm One"):
        subprocess.run(["git", *command.split()], check=True)
    adapter.write_text(adapter.read_text().replace("gold >= 20", "gold >= 3"))
    again = playprobe.init(kind, workflow=True)
    assert [file.name for file in again.files] == ["playprobe.yml"]
    report = playprobe.check(steps=3000, html=False)
    assert [d["fact"] for finding in report.findings for d in finding.differences] == ["done"]
