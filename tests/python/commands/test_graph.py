"""The graph that play builds, and `kg`."""

import csv
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest

import playprobe
from playprobe import PlayprobeError
from playprobe.knowledge.extracting import TYPES

EXTRACTOR = Path(__file__).parents[3] / "examples" / "extractors" / "blockworld.json"

WRITER = """
import itertools, sys
from playprobe import _core
graph = _core.Graph(sys.argv[1])
for batch in itertools.count():
    head = _core.Node(f"batch {sys.argv[2]} {batch}", "element")
    tails = [_core.Node(f"thing {n}", "element") for n in range(500)]
    graph.add("1", [_core.Edge(head, "has", t, "causal", "seen", "test", "", 1) for t in tails])
    print(flush=True)
"""


@pytest.fixture
def graph(project):
    project.check(new={"SWORD_ORE = 2": "SWORD_ORE = 3"})
    return playprobe.kg("game.py")


def arrows(edges):
    return {(e.head.name, e.relation, e.tail.name) for e in edges if e.versions}


def test_mined_rules_have_needs_effects_and_a_way_there(graph):
    [rule] = graph.how("Sword")
    assert (rule.action, rule.changes) == ("make sword", {"swords": 1, "ore": -3, "wood": -1})
    assert {(need.fact, need.value) for need in rule.needs} == {("ore", 3), ("wood", 1)}
    assert len(rule.witness.actions) == 8
    assert "pick >= 1" in str(graph.how("ore")[0])


def test_impact_follows_edges_either_way_and_gives_the_path(graph):
    paths = {each.name: each.path for each in graph.impact("pick")}
    assert paths["gold"] == "pick -enables-> ore -becomes-> swords -becomes-> gold"
    assert "gold" not in [each.name for each in graph.impact("pick", hops=2)]
    assert "pick" in [each.name for each in graph.affects("gold")]
    assert "gold" not in [each.name for each in graph.affects("pick")]
    assert "gold" in [each.name for each in graph.impact("Game.sell")]


def test_versions_differ_in_amounts_and_share_edges(graph):
    [(was, now)] = graph.diff("old", "new").changed
    assert (now.action, was.value, now.value) == ("make sword", -2, -3)
    [edge] = [edge for edge in graph.edges("pick") if edge.relation == "enables"]
    assert sorted(edge.versions) == ["new", "old"] and "`mine`" in edge.evidence


def test_a_version_whose_files_changed_is_learned_afresh(graph, project):
    project.check(new={" and self.pick and": " and"})
    assert {edge.relation for edge in graph.diff("old", "new").removed} == {"needed_by", "enables"}


def test_corrections_by_hand_outlast_later_play(graph, project):
    graph.remove("picks", "enables", "ore")
    graph.add("wood", "scares", "gold")
    project.check()
    assert ("wood", "scares", "gold") in arrows(graph.edges(at="new"))
    assert ("pick", "enables", "ore") not in arrows(graph.edges(at="new"))
    assert "ore" not in [each.name for each in graph.impact("pick", hops=1)]
    graph.add("pick", "enables", "ore")
    assert ("pick", "enables", "ore") in arrows(graph.edges(at="new"))


def test_a_claim_stays_a_claim_until_play_shows_it(project):
    Path("notes.md").write_text("- A pick now takes 1 gold.\n- A sword now takes 2 ore.\n")
    project.check(notes="notes.md")
    edges = playprobe.kg("game.py").edges(at="new")
    status = {(e.head.name, e.tail.name): e.status for e in edges if e.relation == "becomes"}
    assert (status["gold", "pick"], status["ore", "swords"]) == ("claimed", "seen")


def test_exports_keep_text_as_text(graph):
    graph.add("=cmd()", "<b>&\x01", "gold")
    count = graph.export("graph.csv")
    with Path("graph.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == count and rows[-1]["head"] == "'=cmd()"
    graph.export("graph.graphml")
    edges = ElementTree.parse("graph.graphml").findall(".//{*}edge")
    assert len(edges) == count and edges[-1][0].text == "<b>&\ufffd"


def test_questions_that_cannot_be_answered_name_the_fix(graph):
    for question, message in [
        (lambda: graph.how("swurd"), "The nearest: 'swords'"),
        (lambda: graph.rules(at="v9"), "only 'old', 'new'"),
        (lambda: graph.remove("pick", "eats", "ore"), "Those that do: enables"),
        (lambda: graph.export("graph.png"), ".graphml or .csv"),
        (lambda: playprobe.kg("kitchen").rules(), "Run `explore` or `check`"),
    ]:
        with pytest.raises(PlayprobeError, match=message):
            question()


def test_the_command_answers_each_question(graph, project):
    for question, answer in [
        ([], "new: "),
        (["how", "gold"], "9 steps on seed"),
        (["affects", "gold", "--hops", "1"], "gold <-becomes- swords"),
        (["diff", "old", "new"], "~ `make sword`: ore -3, was -2"),
        (["edges", "pick", "--at", "old"], "pick -enables-> ore  (seen in old"),
    ]:
        done = project.run("kg", "game.py", *question)
        assert (done.returncode, answer in done.stdout) == (0, True), done


def test_a_damaged_graph_is_refused_before_play_and_left_alone(graph, project):
    graph.path.write_text("not a database" * 100)
    with pytest.raises(PlayprobeError, match="Move it away"):
        project.check()
    assert graph.path.read_text() == "not a database" * 100
    assert project.check(graph=False).status == 0


def test_a_later_format_is_refused(graph):
    with closing(sqlite3.connect(graph.path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(PlayprobeError, match="upgrade"):
        graph.rules()


def test_writers_killed_side_by_side_leave_only_whole_batches(tmp_path):
    file = tmp_path / "graph.sqlite"
    for turn in range(3):
        commands = [[sys.executable, "-c", WRITER, file, str(2 * turn + n)] for n in (0, 1)]
        writers = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
        writers[0].stdout.readline()
        time.sleep(0.03 * turn)
        for writer in writers:
            writer.kill()
            writer.communicate()
            assert writer.returncode == -signal.SIGKILL
    edges = playprobe._core.Graph(file).edges(None, None)
    assert edges and len(edges) == 500 * len({edge.head.name for edge in edges})


def test_an_extractor_gives_all_seven_types_and_episodes_can_be_learned_again(project):
    playprobe.explore("blockworld", "1-clean", steps=20_000, extractor=EXTRACTOR)
    edges = playprobe.kg("blockworld").edges()
    assert {edge.type for edge in edges} == {*TYPES, "code"}
    assert any(edge.relation == "mines" and edge.source != "mined" for edge in edges)
    other = playprobe.kg("blockworld", state="other")
    assert other.learn(list(Path(".playprobe").rglob("*.episodes"))) > 0
    assert other.how("planks")[0].changes["inventory.log"] == -1
    playprobe.explore("blockworld", "1-clean", steps=5, state="other")
    assert other.how("wooden pickaxe")


def test_a_raising_extractor_is_status_2_and_loses_no_finding(project):
    Path("bad.py").write_text("def on_event(line):\n    return 1 / 0\n")
    report = project.check(extractor="bad.py")
    assert report.status == 2 and "ZeroDivisionError" in report.notices[0]
    assert len(project.check(new={"PRICE = 20": "PRICE = 9"}, extractor="bad.py").findings) == 1


def test_kg_takes_its_game_from_the_settings(project):
    (project.folder / "playprobe.toml").write_text('game = "kitchen"')
    project.run("explore", "--steps", 3000)
    assert "take tomato" in project.run("kg", "rules").stdout
    assert "take tomato" in project.run("kg", "--state", ".playprobe", "rules").stdout
