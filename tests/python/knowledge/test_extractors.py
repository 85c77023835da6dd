"""Extractors turn play into triples with evidence, and a faulty one is refused by name."""

import json
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError, _core
from playprobe.knowledge.extracting import TYPES, Triple, extract, load_extractor, patterns

EXAMPLES = Path(__file__).parents[3] / "examples" / "extractors"


@pytest.fixture(scope="module")
def episodes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    playprobe.explore("blockworld", steps=20000, jobs=1, state=folder / "state", out=folder / "out")
    return playprobe.load_episodes(next(folder.rglob("*.episodes"))).episodes


@pytest.fixture
def run(tmp_path, episodes):
    def run(name, content, tasks=()):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return extract([load_extractor(path)], episodes, tasks)

    return run


def test_blockworlds_log_alone_yields_all_seven_types(run):
    logs = json.loads((EXAMPLES / "blockworld.json").read_text())["logs"]
    triples = {each.triple for each in run("logs.json", {"logs": logs})}
    assert {triple.type for triple in triples} == set(TYPES)
    assert Triple("overworld", "transitions_to", "caves", "scene") in triples


def test_the_examples_read_every_source(episodes):
    extractors = [load_extractor(EXAMPLES / name) for name in ("blockworld.json", "template.py")]
    found = {(e.extractor, *e.triple[:3]): e for e in extract(extractors, episodes, ["craft_bed"])}
    assert found["blockworld.json", "craft_bed", "depends_on", "bed"].actions == []
    assert found["blockworld.json", "attack pig", "associated_with", "pig"].count > 1
    assert found["template.py", "hand", "mines", "tree"].evidence == "Mined tree with hand"
    assert "inventory.planks: " in found["template.py", "log", "goes_into", "planks"].evidence


def test_the_actions_of_a_triple_replay_its_evidence(run):
    found = run("a.json", {"logs": [r"Crafted (\w+) .*"]})[-1]
    game = _core.Console(_core.builtin_game("blockworld", _core.builtin_versions("blockworld")[3]))
    game.reset(found.seed)
    for action in found.actions:
        game.step(action)
    assert found.evidence in game.text.splitlines()


def test_a_bare_pattern_links_its_match_to_its_group(run):
    [found] = run("a.json", {"tasks": [r"Craft\s*(.+)"]}, ["Craft Iron Sword", "Sleep"])
    assert found.triple == ("Craft Iron Sword", "depends_on", "Iron Sword", "task_dependency")


def test_a_pattern_reads_changes_of_facts(run):
    entry = {"pattern": r"^realm: (\w+) -> (\w+)", "triples": [["{1}", "to", "{2}"]]}
    assert run("a.json", {"facts": [entry]})[0].evidence == "realm: overworld -> caves"


def test_each_distinct_line_is_read_once_and_counted_each_time(run):
    script = "seen = set()\ndef on_event(line):\n  assert line not in seen\n  seen.add(line)\n"
    assert max(each.count for each in run("a.py", script + "  return line, 'r', 't'")) > 1


@pytest.mark.parametrize(
    "body",
    [
        "return 'a', 'r', 'b'",
        "return [['a', 'r', 'b', 'interaction']]",
        "return {'Head': 'a', 'Relation': 'r', 'Tail': 'b'}",
        "yield {'head': 'a', 'relation': 'r', 'tail': 'b', 'type': 'interaction'}",
    ],
)
def test_a_script_may_give_triples_in_any_shape(run, body):
    [found] = run("a.py", f"def on_state_change(prev_state, curr_state):\n  {body}")
    assert found.triple == Triple("a", "r", "b")


def entry(pattern, *triples):
    return {"logs": ["(a)", {"pattern": pattern, "triples": triples}]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"logs":\n["\\w"]}', r"a.json:2:3: not valid JSON.*backslash doubled"),
        ("a.json", "", "not valid JSON"),
        ("a.json", [], "Make it an object"),
        ("a.json", {}, "has no pattern"),
        ("a.json", '{"logs": [], "logs": []}', "`logs` is given twice"),
        ("a.json", {"log": []}, "unknown key `log`. Did you mean `logs`"),
        ("a.json", {"logs": "(a)"}, "Make it an array"),
        ("a.json", {"logs": ["a"]}, "yields nothing"),
        ("a.json", {"logs": ["\b(a)"]}, "backspace"),
        ("a.json", entry("(a", ["a", "b", "c"]), r"logs\[1\]: '\(a' is not a regular expression"),
        ("a.json", entry("(a)", ["{2}", "b", "c"]), r"logs\[1\].*no group \{2\}"),
        ("a.json", entry("(a)", "a", "b", "c"), "array of triples"),
        ("a.json", entry("(a)", ["a", "b", "c", "scenes"]), "unknown type 'scenes'"),
        ("a.py", "\ndef on_event(:", "a.py:2: the extractor cannot be imported: SyntaxError"),
        ("a.py", "import no_such_module", "a.py:1: .*ModuleNotFoundError"),
        ("a.py", "raise SystemExit", "a.py:1: .*SystemExit"),
        ("a.py", "x = 1", "must define the function"),
        ("a.py", "def on_event(line):\n  yield 1 / 0", "a.py:2: .*ZeroDivisionError.*the line '"),
        ("a.py", "def on_state_change(a): ...", "TypeError.* on the change .* -> "),
        ("a.py", "def on_event(line): return 7", "on the line '.*7 is not a triple"),
        ("a.py", "def on_event(line): return 'abc'", "'abc' is not a triple"),
        ("a.py", "def on_event(line): return 'a', 'b', None", "the tail of"),
        ("a.py", "def on_event(line):\n  while True: yield 'a', 'b', 'c'", "over 10,000 triples"),
        ("a.txt", "", "is no extractor"),
    ],
)
def test_a_faulty_extractor_is_refused_with_the_place(run, name, content, message):
    with pytest.raises(PlayprobeError, match=message) as error:
        run(name, content)
    assert name in str(error.value)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(PlayprobeError, match="cannot read the extractor"):
        load_extractor(tmp_path / "a.json")


def test_a_catastrophic_pattern_is_stopped(run, monkeypatch):
    monkeypatch.setattr(patterns, "MATCH_SECONDS", 0.05)
    with pytest.raises(PlayprobeError, match=r"tasks\[0\].* took over .* on 'aaaa"):
        run("a.json", {"tasks": ["^(a|aa)+$"]}, ["a" * 80 + "!"])


def test_more_patterns_than_compile_quickly_are_refused(tmp_path):
    (file := tmp_path / "many.json").write_text('{"logs": [' + '"(a)",' * 40_000 + '"(b)"]}')
    with pytest.raises(PlayprobeError, match="over 100,000 letters of patterns"):
        load_extractor(file)
