"""How a report's edits are shown in each format. The reports are made by hand, without play."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import playprobe
from playprobe.cli.search_report import show_report
from playprobe.engines.opening import open_subjects
from playprobe.files.out_folder import OutFolder
from playprobe.formats.accepted import read_accepted, stale_entries
from playprobe.formats.report import Finding, Report
from playprobe.formats.scenario import Scenario, Turn, write_scenario
from playprobe.jobs.concluding.publish import conclude
from playprobe.options.groups import SearchOptions

OUT = Path("playprobe-out")
MARKUP = "<img src=x onerror=alert(1)> | **b** `t` ]]> [l](x) @all \x1b[2J"
DAMAGE = "`self.hp -= 3` became `self.hp -= 4`"


def edit(id, status, line=10, file="game.py", **fields):
    piece = {"file": file, "line": line, "old_line": line - 1}
    piece |= {"old": "self.hp -= 3\n", "new": "self.hp -= 4\n"}
    entry = {"id": id, "file": file, "line": line, "status": status, "place": "Game.step"}
    entry |= {"text": DAMAGE, "commit": "", "detail": "", "findings": [], "pieces": [piece]}
    return entry | fields


def finding(id="f00001", summary="`hit`: hp 6, was 7", **fields):
    own = {"kind": "change", "declared": False, "scenario": "scenarios/change-1.yaml", "steps": 1}
    own |= {"edits": ["e00001"], "file": "game.py", "line": 10, "text": DAMAGE}
    return Finding(id=id, summary=summary, **own | fields)


def note(text, verdict, reason="", edits=()):
    entry = {"text": text, "verdict": verdict, "reason": reason, "edits": list(edits)}
    return entry | {"scenarios": [], "steps": 0, "impact": []}


class Shown:
    """One report in every format."""

    def __init__(self, terminal):
        self.terminal = terminal
        self.markdown = (OUT / "summary.md").read_text()
        self.page = (OUT / "report.html").read_text()
        self.junit = (OUT / "junit.xml").read_text()
        self.everywhere = (self.terminal, self.markdown, self.page, self.junit)

    def cases(self):
        cases = ElementTree.fromstring(self.junit).iter("testcase")
        return {case.get("name").split()[0]: [part.tag for part in case] for case in cases}


@pytest.fixture
def show(project, capsys):
    def publish(edits, findings=(), notes=(), status=0, **options):
        write_scenario(
            Scenario(name="A", game="kitchen", turns=(Turn(None),)), OUT / "scenarios/change-1.yaml"
        )
        report = Report(
            command="check",
            game="game.py",
            versions={role: {"name": role, "loaded_from": ""} for role in ("old", "new")},
            status=status,
            interrupted=False,
            findings=list(findings),
            known_faults=[],
            notes=list(notes),
            notes_from="",
            llm={},
            masked=[],
            unconfirmed=[],
            notices=[],
            metrics=dict.fromkeys(
                ("steps", "seconds", "functions_reached", "lines_reached", "tasks"), 0
            ),
            coverage={"timeline": []},
            stored_scenarios=[],
            path=OUT / "report.json",
            edits=edits,
        )
        with open_subjects("kitchen", ["3", "4"]) as subjects:
            show_report(
                conclude(report, SearchOptions(**options), subjects, OutFolder(OUT, "check"))
            )
        return Shown(capsys.readouterr().out)

    return publish


def test_a_finding_leads_with_its_line_and_tells_of_its_edits_and_effects(show):
    effects = [
        {"summary": "`hit`: hp 6, was 7", "declared": False},
        {"summary": "`kick`: hp 2, was 3", "declared": True},
    ]
    found = finding(edits=["e00001", "e00002"], effects=effects, commit="abcdef0123456")
    edits = [
        edit("e00001", "changes_play", findings=[found.id]),
        edit("e00002", "changes_play", 31, "rules.yaml", text="1 became 2", findings=[found.id]),
    ]
    shown = show(edits, [found], status=1)
    assert [" ".join(line.split()) for line in shown.terminal.splitlines()[:5]] == [
        "UNDECLARED f00001 game.py:10 `hit`: hp 6, was 7 1 step",
        f"edit e00001: {DAMAGE} (commit abcdef0)",
        "with edit e00002: rules.yaml:31 1 became 2",
        "also, declared: `kick`: hp 2, was 3",
        "2 edits: 2 change play, 0 not reached.",
    ]
    for text in shown.everywhere:
        assert all(part in text for part in ("game.py:10", DAMAGE, "rules.yaml:31", "`kick`"))
    assert 'id="finding-f00001"' in shown.page and shown.page.count('href="#finding-f00001"') == 2
    assert 'id="edit-e00002"' in shown.page and 'href="#edit-e00002"' in shown.page
    assert "<code>self.hp -= 3</code>" in shown.page and "<code>self.hp -= 4</code>" in shown.page


def test_a_declared_change_is_shown_with_the_note_that_excused_it(show):
    found = finding(declared=True, notes=["Hits hurt more."])
    for text in show([edit("e00001", "changes_play")], [found]).everywhere:
        assert "`hit`: hp 6, was 7" in text and "Hits hurt more." in text


def test_an_undeclared_change_is_shown_with_its_likeliest_note_and_how_to_tie_them(show):
    found = finding(likeliest_note="The HP bar is now red.")
    for text in show([edit("e00001", "changes_play")], [found], status=1).everywhere:
        assert "The HP bar is now red." in text and "[edit e00001]" in text


def test_a_contradicted_note_names_the_line_of_its_edit(show):
    given = note("Hits take 5.", "contradicted", "they take 4", ["e00001"])
    edits, its_own = [edit("e00001", "changes_play")], given | {"declares": ["f00001"]}
    for text in show(edits, notes=[its_own], status=1).everywhere:
        assert "game.py:10: they take 4" in text
    for text in show(edits, notes=[given], status=1).everywhere:
        assert "they take 4" in text and "game.py:10: they take 4" not in text


def test_nothing_reads_as_all_clear_without_the_edits_that_were_not_reached(show):
    statuses = ["not_reached", "not_reached", "undecided", "moves_chance", "no_effect", "not_play"]
    shown = show([edit(f"e0000{n}", status, n + 1) for n, status in enumerate(statuses)])
    gaps = "but 2 of 6 edits not reached, 1 undecided"
    assert f"No change or new fault was found, {gaps}." in shown.terminal
    assert shown.markdown.startswith(f"### playprobe: nothing to fix, {gaps}\n")
    assert f"<title>Nothing to fix, {gaps}:" in shown.page and f"{gaps}</h1>" in shown.page
    tally = (
        "6 edits: 2 not reached, 1 undecided, 1 only moves chance, 1 ran without effect, "
        "1 is not part of play."
    )
    assert all(tally in text for text in shown.everywhere)
    assert f"NOT REACHED  e00001  game.py:2  {DAMAGE}" in shown.terminal
    assert "no effect    game.py:5" in shown.terminal and "game.py:5" in shown.markdown
    assert "(0 of 1 edit not reached)" in show([edit("e00001", "no_effect")]).markdown


def test_fail_on_not_reached_fails_such_edits_and_no_notes(show):
    edits = [edit("e00001", "not_reached"), edit("e00002", "undecided")]
    notes = [note("Dragons fly.", "not_reached")]
    skipped = {"The": [], "e00001": ["skipped"], "e00002": ["skipped"], "Dragons": ["skipped"]}
    assert show(edits, notes=notes).cases() == skipped
    shown = show(edits, notes=notes, status=1, fail_on="crash,not_reached")
    assert shown.cases() == skipped | {"e00001": ["failure"]}
    assert shown.markdown.startswith("### playprobe: 1 thing to fix")


def test_a_large_update_stays_readable_and_the_page_has_all_of_it(show):
    statuses = ("not_reached", "no_effect", "not_play")
    edits = [edit(f"e{n:05}", statuses[n % 3], n + 1, f"file{n}.py") for n in range(900)]
    shown = show(edits)
    assert len(shown.terminal.splitlines()) < 40
    assert "and 280 more in playprobe-out/report.html" in shown.terminal
    assert shown.page.count('<article class="edit') == 900


def test_the_summary_fits_a_comment_however_long_the_words(show):
    long = "`" * 200 + "|" * 200
    effects = [{"summary": f"{long}{n}", "declared": False} for n in range(30)]
    found = [finding(f"f{n:05}", long, text=long, effects=effects) for n in range(80)]
    edits = [edit(f"e{n:05}", ("no_effect", "not_play")[n % 2], 1, f"{n}{long}") for n in range(99)]
    markdown = show(edits, found, status=1).markdown
    assert len(markdown) < 65_536 and "f00000" in markdown and "The report has" in markdown


def test_the_words_of_an_edit_stay_text(show):
    piece = {"file": MARKUP, "line": 1, "old_line": 1, "old": MARKUP, "new": MARKUP}
    words = {"file": MARKUP, "text": MARKUP, "place": MARKUP, "detail": MARKUP, "pieces": [piece]}
    statuses = ("changes_play", "not_reached", "no_effect", "not_play")
    edits = [edit(f"e0000{n}", status, **words) for n, status in enumerate(statuses, 1)]
    found = finding(file=MARKUP, text=MARKUP, notes=[MARKUP], likeliest_note=MARKUP)
    shown = show(edits, [found], status=1)
    assert not any("\x1b" in text for text in shown.everywhere)
    assert "<img src=x" not in shown.page and len(shown.cases()) == 3
    parsed = MarkdownIt("commonmark").enable("table").parse(shown.markdown)
    inline = [child for token in parsed for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert not any("@all" in child.content for child in inline if child.type == "text")


def test_an_update_without_files_gets_no_line(show):
    whole = edit("e00001", "changes_play", 0, "", pieces=[], place="version", text="3 became 4")
    shown = show([whole], [finding(file="", line=0, text="3 became 4")], status=1)
    assert "UNDECLARED   f00001  `hit`: hp 6, was 7" in shown.terminal
    assert "3 became 4" not in shown.terminal and "3 became 4" in shown.page


def test_a_finding_names_the_dependency_that_caused_it(show):
    text = "dependencies: numpy 1.26 became 2.0"
    swap = edit("e00001", "changes_play", 0, "", pieces=[], place="dependencies", text=text)
    shown = show([swap], [finding(file="", line=0, text=text)], status=1)
    assert all(text in each for each in shown.everywhere)


def test_a_finding_that_the_old_version_cannot_play_is_offered_with_undo(show):
    shown = show([edit("e00001", "changes_play")], [finding(needs_undo=True)], status=1)
    assert shown.terminal.endswith("scenarios/change-1.yaml --at new --undo e00001\n")
    assert all("--undo e00001" in text for text in shown.everywhere)


def test_accept_keeps_the_line_beside_the_summary(show):
    show([edit("e00001", "changes_play")], [finding()], status=1)
    [file] = playprobe.accept("f00001", reason="Meant").files
    assert read_accepted(file) == {"f00001": "Meant (game.py:10 `hit`: hp 6, was 7)"}


@pytest.mark.parametrize(
    ("reason", "is_alike"),
    [
        ("`hit`: hp 6, was 7", True),
        ("Meant (`hit`: hp 6, was 7 (also gold 1, was 2))", True),
        ("Meant (game.py:3 `kick`: hp 2, was 3)", True),
        ("`hit`: hp 6, was 70", False),
        ("`hit`: hp 6, was 7.5", False),
        ("", False),
    ],
)
def test_an_entry_under_an_old_id_is_to_be_accepted_again(reason, is_alike):
    found = finding(effects=[{"summary": "`kick`: hp 2, was 3", "declared": False}])
    [notice] = stale_entries({"691013": reason}, [found], ())
    assert ("accept it again: playprobe accept f00001" in notice) == is_alike
    assert ("not found in this run: 691013." in notice) != is_alike


def test_entries_that_are_met_or_replaced_ask_for_no_new_acceptance():
    met = {"f00001": finding().summary, "aaaaaa": "A fault of both versions"}
    assert stale_entries(met, [finding()], {"aaaaaa"}) == []
    [notice] = stale_entries(met | {"691013": finding().summary}, [finding()], {"aaaaaa"})
    assert "not found in this run: 691013." in notice
