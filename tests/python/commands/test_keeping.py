"""A job replaces only what it wrote itself and nobody has changed since."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import playprobe
from playprobe.errors import PlayprobeError, Unfinished
from playprobe.files import manifest
from playprobe.files.out_folder import OutFolder
from playprobe.formats.accepted import add_accepted, read_accepted

OUT = Path("playprobe-out")
CHOP = {"WOOD_PER_CHOP = 1": "WOOD_PER_CHOP = 2"}
CHECK = ("check", "game.py", "--old", "old", "--new", "new", "--steps", 300, "--jobs", 1)
TALKS = {"step": 'return "Time passes."'}
FEW = {"steps": 300, "jobs": 1}


def check(project, new=CHOP, **options):
    project.write(new=new, both=TALKS)
    return playprobe.check("game.py", "old", "new", **FEW | {"html": False} | options)


def contents(folder=OUT):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file: file.read_bytes() for file in files if file.name != manifest.FILE_NAME}


def write(job, files, folder=OUT):
    out = OutFolder(folder, job)
    names = [out.add(name, text) for name, text in files.items()]
    out.commit()
    return names


def test_scenarios_that_a_run_was_given_stay_for_good(project):
    Path("notes.md").write_text("- Chopping now gives 2 wood instead of 1.\n")
    check(project, notes="notes.md")
    tests = contents(OUT / "tests")
    assert tests
    assert check(project, scenarios=OUT / "tests").stored_scenarios[0]["result"] == "passed"
    check(project, {})
    assert contents(OUT / "tests") == tests


def test_an_edited_scenario_stays_and_the_report_names_a_fresh_one(project, caplog):
    [finding] = check(project).findings
    edited = OUT / finding.scenario
    first = edited.read_text()
    edited.write_text(first + "# Mine.\n")
    for _ in range(2):
        [again] = check(project).findings
        assert again.scenario == finding.scenario.replace(".yaml", ".2.yaml")
        assert (OUT / again.scenario).read_text() == first
    assert f"{edited} is not as playprobe wrote it" in caplog.text
    assert len(playprobe.replay(OUT, "old", scenario=finding.id).results) == 2
    check(project, {})
    assert contents(OUT / "scenarios") == {edited: f"{first}# Mine.\n".encode()}


@pytest.mark.parametrize(
    "other",
    [
        lambda: playprobe.explore("game.py", "new", html=False, **FEW),
        lambda: playprobe.doctor("game.py", "new", out=OUT, **FEW),
        lambda: playprobe.reach("game.py", "step", "new", **FEW),
        lambda: playprobe.profile("game.py", "new", **FEW),
        lambda: playprobe.playtest("game.py", "new", turns=2),
        lambda: playprobe.replay(OUT / "scenarios", "new", out=OUT),
    ],
    ids=["explore", "doctor", "reach", "profile", "playtest", "replay"],
)
def test_another_command_loses_nothing_of_a_check(project, other, caplog, request):
    [finding] = check(project).findings
    before = contents()
    other()
    after = contents()
    other()
    assert contents().keys() == after.keys()
    assert json.loads((OUT / "report.json").read_text())["command"] == request.node.callspec.id
    assert set(before.values()) <= set(contents().values())
    assert "kept" not in caplog.text.lower() and "stays" not in caplog.text
    assert playprobe.replay(OUT / finding.scenario, undo=finding.edits).status == 0
    assert playprobe.accept(finding.id).files
    check(project, {})
    assert not (OUT / finding.scenario).exists() and not list(OUT.glob("*.check.*"))


def test_the_users_files_in_the_out_folder_are_kept_and_the_result_is_too(project):
    project.write(new=CHOP)
    names = ("summary.md", "junit.xml", "report.html", "coverage.info", "scenarios", "report.json")
    for name in names:
        Path(name).write_text(f"My {name}")
    done = project.run(*CHECK, "--out", ".")
    assert done.returncode == 1
    assert [Path(name).read_text() for name in names[:-1]] == [f"My {n}" for n in names[:-1]]
    assert Path("report.kept.json").read_text() == "My report.json"
    [finding] = json.loads(Path("report.json").read_text())["findings"]
    assert Path(finding["scenario"]).is_file() and finding["id"] in Path("summary.2.md").read_text()
    assert "This run's is summary.2.md" in done.stderr
    assert "report.json as report.kept.json" in done.stderr
    assert "Report: report.2.html" in done.stdout
    with pytest.raises(PlayprobeError):
        playprobe.check("gone.py", "old", "new", out=".")
    assert Path("summary.md").read_text() == "My summary.md"
    assert "gone.py" in Path("summary.2.md").read_text()


def test_a_report_written_into_a_version_is_no_edit_of_it(project):
    check(project, out="new")
    assert [edit["file"] for edit in check(project, out="new").edits] == ["game.py"]


def test_an_edited_summary_makes_way_so_that_no_pipeline_shows_a_stale_one(project):
    for number in range(3):
        assert write("check", {"summary.md": f"Run {number}"}) == ["summary.md"]
        assert (OUT / "summary.md").read_text() == f"Run {number}"
        (OUT / "summary.md").write_text(f"Edit {number}")
    assert sorted(contents().values()) == [b"Edit 0", b"Edit 1", b"Edit 2"]


def test_a_folder_of_the_first_release_loses_nothing(project):
    shutil.copytree(Path(__file__).parents[1] / "formats/1/out", OUT)
    (OUT / "summary.md").write_text("Perhaps edited")
    before = contents()
    [finding] = check(project).findings
    assert finding.id in (OUT / "summary.md").read_text()
    check(project, {})
    assert set(before.values()) <= set(contents().values())
    assert (OUT / "scenarios/change-2de431.yaml").exists()
    assert len(list(OUT.glob("*.kept*"))) == 2


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"files": {"a.txt": 1}}', b"\xff"])
def test_a_damaged_manifest_loses_nothing(project, damage):
    write("check", {"a.txt": "first"})
    (OUT / manifest.FILE_NAME).write_bytes(damage)
    write("check", {"a.txt": "second"})
    assert sorted(contents().values()) == [b"first", b"second"]


def test_neither_a_manifest_nor_a_link_leads_out_of_the_folder(project):
    (mine := Path("mine.txt")).write_text("Mine")
    OUT.mkdir()
    (OUT / "link.txt").symlink_to(mine.absolute())
    entry = manifest.Written("check", manifest.digest_of(mine))
    names = ("../mine.txt", str(mine.absolute()), "link.txt")
    (OUT / manifest.FILE_NAME).write_text(manifest.as_manifest(dict.fromkeys(names, entry)))
    write("check", {"link.txt": "Ours"})
    assert mine.read_text() == "Mine"


def test_jobs_that_run_at_once_each_keep_their_files(project):
    first, second = OutFolder(OUT, "check"), OutFolder(OUT, "explore")
    for out in (first, second):
        out.add("summary.md", out.job)
    first.commit()
    second.commit()
    assert contents() == {OUT / "summary.md": b"explore", OUT / "summary.check.md": b"check"}


def test_a_log_and_a_recording_are_replaced_only_while_they_are_unchanged(project):
    def run(text):
        with OutFolder(OUT, "playtest").growing("recording", "anything") as folder:
            folder.mkdir(exist_ok=True)
            (folder / "call.json").write_text(text)

    run("first")
    run("second")
    (OUT / "recording/call.json").write_text("edited")
    run("third")
    assert sorted(contents().values()) == [b"edited", b"third"]
    project.write(both=TALKS)
    (OUT / "transcript.jsonl").write_text("Mine")
    assert playprobe.playtest("game.py", "new", turns=2).transcript == "transcript.2.jsonl"
    assert (OUT / "transcript.jsonl").read_text() == "Mine"


# The limit comes after the search, as the memory that workers share counts as a file too.
WITH_NO_ROOM = """
import resource, sys
from playprobe.cli import main
from playprobe.commands.check import job

def conclude(*arguments, real=job.conclude):
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    return real(*arguments)

job.conclude = conclude
sys.exit(main())
"""


def test_with_no_room_the_findings_are_shown_and_the_earlier_files_are_whole(project):
    check(project, {"PICK_WOOD = 2": "PICK_WOOD = 1"})
    before = contents(OUT), (OUT / manifest.FILE_NAME).read_bytes()
    project.write(new=CHOP)
    command = [sys.executable, "-c", WITH_NO_ROOM, *map(str, CHECK)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "`chop`: wood 2, was 1" in done.stdout and "Report:" not in done.stdout
    assert "File too large. Make room" in done.stderr
    assert (contents(OUT), (OUT / manifest.FILE_NAME).read_bytes()) == before


def test_a_state_folder_that_fills_up_costs_no_finding(project, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("playprobe.formats.state.write_whole", full)
    report = check(project, fail_on="crash")
    assert (report.status, len(report.findings)) == (2, 1)
    assert "No space left" in report.notices[0]


def test_a_comparison_keeps_the_users_table_and_the_runs_that_it_resumed_from(project):
    project.write()
    (table := Path("runs.csv")).write_text("Mine")
    options = {"games": "new/game.py", "seeds": 1, "steps": 50, "jobs": 1}
    playprobe.compare_agents("random,archive", out=".", **options)
    playprobe.compare_agents("random", resume=".", **options)
    assert table.read_text() == "Mine" and "random" in Path("runs.2.csv").read_text()
    assert len(json.loads(Path("comparison.kept.json").read_text())["runs"]) == 2


def test_an_export_or_a_gif_replaces_only_its_own_earlier_file(project):
    check(project)
    gif = "run.gif"
    for name, save in {
        "items.csv": lambda at: playprobe.kg("game.py").export("items.csv", ("old", "new")[at]),
        gif: lambda at: playprobe.play("kitchen:keys", actions=["up"] * (at + 1), gif=gif),
    }.items():
        Path(name).write_text("Mine")
        save(0)
        first = Path(name).read_bytes()
        save(1)
        assert Path(name).read_bytes() != first
        assert [file.read_text() for file in Path().glob(name.replace(".", ".kept*"))] == ["Mine"]


def test_training_does_not_write_over_the_users_files(project):
    from playprobe.commands.train.run_folder import open_run
    from playprobe.options.groups import FolderOptions

    Path("curve.png").write_text("Mine")
    with (
        pytest.raises(PlayprobeError, match=r"would write over .*curve\.png"),
        open_run(FolderOptions(model=Path()), "kitchen", "ppo"),
    ):
        pass


@pytest.mark.parametrize(
    "text", ["# Why\n", "accepted:\n  - 22ff20  # Why\n", "accepted:\n  # Why\n  - 22ff20\n"]
)
def test_accepting_keeps_comments_and_permissions(project, text):
    (file := Path("accepted.yaml")).write_text(text)
    file.chmod(0o640)
    known = read_accepted(file)
    add_accepted(file, {"abcdef": "Meant"})
    assert read_accepted(file) == known | {"abcdef": "Meant"}
    assert file.read_text().count("# Why") == 1 and file.stat().st_mode & 0o777 == 0o640


STALE = {
    "a-fact": "game: game.py\nturns: [{input: chop, expect: {facts: {golt: 0}}}]",
    "b-game": "game: gone.py\nturns: [{input: chop}]",
    "c-key": "game: game.py\nturn: []",
    "d-sound": "game: game.py\nturns: [{input: chop, expect: {facts: {wood: 1}}}]",
}


def store(names):
    Path("stored").mkdir()
    for name in names:
        Path(f"stored/{name}.yaml").write_text(STALE[name])


def test_a_stale_scenario_stops_no_other(project):
    project.write()
    store(STALE)
    done = project.run("replay", "stored", "--at", "old", "--out", OUT)
    assert done.returncode == 2
    assert "passed  d-sound" in done.stdout and "3 could not be played" in done.stdout
    assert all(words in done.stderr for words in ("'golt'", "gone.py", "unknown key `turn`"))
    report = json.loads((OUT / "report.json").read_text())
    played = {each["name"]: (each["played"], each["passed"]) for each in report["scenarios"]}
    assert played == {name: (name == "d-sound",) * 2 for name in STALE}
    assert report["status"] == 2 and 'errors="1"' in (OUT / "junit.xml").read_text()
    with pytest.raises(Unfinished) as raised:
        playprobe.replay("stored", "old")
    assert sum(result.passed for result in raised.value.result.results) == 1


def test_a_stale_stored_scenario_hides_no_other_from_a_check(project):
    store(["a-fact", "d-sound"])
    report = check(project, {}, scenarios="stored")
    assert [each["result"] for each in report.stored_scenarios] == ["passed"]
    assert report.status == 2 and "'golt'" in report.notices[0]
